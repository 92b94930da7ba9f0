import type { ExternalAgent } from "@/lib/activations/external/agent";
import type { Clock } from "@/lib/domain/clock";
import type { Log } from "@/lib/domain/log";
import type { LoadPriceList } from "@/lib/models/price-list";
import type { Transport } from "@/lib/models/transport";
import type { HttpClient } from "@/lib/net/http-client";
import type { Send } from "@/lib/net/send";
import type { RecipeReader } from "@/lib/recipes/definition";
import type { Store } from "@/lib/store/store";
import type { ServerSpec } from "@/lib/tools/mcp/link";
import type { Shell } from "@/lib/tools/shell/shell";
import type { Page } from "@/lib/tools/web/fetch-tool";
import type { FileStore } from "@/lib/tools/workspace/file-store";
import type { Workspaces } from "@/lib/tools/workspace/workspaces";
import type { Sandbox } from "@/lib/workflows/sandbox";
import type { Intake } from "./services/attachments/intake";
import type { Observer } from "./observing/observer";

/** All that differs between Node and the edge. */
export interface Runtime {
  clock: Clock;
  log: Log;
  /** A server includes the observer that logs work. */
  observers: Observer[];
  store: Store;
  /** Signs cookies and encrypts model keys. */
  secret: string;
  transport: Transport;
  loadPriceList: LoadPriceList;
  web: WebAccess;
  workspace: WorkspaceAccess;
  intake: Intake;
  recipeReader: RecipeReader;
  sandbox: Sandbox;
  externalAgents?: (workspaces: Workspaces) => ExternalAgent[];
}

export interface WebAccess {
  /** For any address that a model or a member gives. */
  guarded: HttpClient;
  /** For addresses that an admin or the operator has set, which are often private. */
  send: Send;
  readPage: (page: Page, signal: AbortSignal) => Promise<string>;
  /** The MCP servers that the operator has configured. */
  namedServers: ServerSpec[];
}

export interface WorkspaceAccess {
  files: FileStore;
  shell: Shell;
}
