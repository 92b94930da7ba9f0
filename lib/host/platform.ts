import type { ExternalAgent } from "@/lib/activations/external/agent";
import type { CheckChart } from "@/lib/charts/spec";
import type { WorkspaceLimits } from "@/lib/domain/files";
import type { LoadPriceList } from "@/lib/models/price-list";
import type { ModelTransport } from "@/lib/models/transport";
import type { HttpClient } from "@/lib/net/http-client";
import type { SendRequest } from "@/lib/net/send";
import type { Observer } from "@/lib/observability/observer";
import type { RecipeReader } from "@/lib/recipes/definition";
import type { UnpackUpload } from "@/lib/services/attachments/upload-source";
import type { Store } from "@/lib/store/store";
import type { DocumentReader } from "@/lib/tools/documents/reader";
import type { McpServerSpec } from "@/lib/tools/mcp/server-spec";
import type { QueryEngine } from "@/lib/tools/query/engine";
import type { Shell } from "@/lib/tools/shell/shell";
import type { FetchedPage } from "@/lib/tools/web/fetch-tool";
import type { FileStore } from "@/lib/tools/workspace/file-store";
import type { Workspaces } from "@/lib/tools/workspace/workspaces";
import type { Clock } from "@/lib/util/clock";
import type { Log } from "@/lib/util/log";
import type { WorkflowSandbox } from "@/lib/workflows/sandbox";

/** All that differs between Node and the edge. */
export interface Platform {
  clock: Clock;
  log: Log;
  /** A server includes the observer that logs work. */
  observers: Observer[];
  store: Store;
  /** The memory that running children may take between them. */
  memoryBytes: number;
  /** Signs cookies and encrypts model keys. */
  secret: string;
  transport: ModelTransport;
  loadPriceList: LoadPriceList;
  web: WebAccess;
  workspace: WorkspaceAccess;
  unpackUpload: UnpackUpload;
  documentReader: DocumentReader;
  checkChart: CheckChart;
  recipeReader: RecipeReader;
  sandbox: WorkflowSandbox;
  externalAgents?: (workspaces: Workspaces) => ExternalAgent[];
}

export interface WebAccess {
  /** For any address that a model or a member gives. */
  guardedClient: HttpClient;
  /** For addresses that an admin or the operator has set, which are often private. */
  send: SendRequest;
  readPage: (page: FetchedPage, signal: AbortSignal) => Promise<string>;
  /** The MCP servers that the operator has configured. */
  operatorServers: McpServerSpec[];
}

export interface WorkspaceAccess {
  files: FileStore;
  limits: WorkspaceLimits;
  shell: Shell;
  /** It needs a native library. */
  queries?: QueryEngine;
}
