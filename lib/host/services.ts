import type { Audit } from "@/lib/access/audit";
import { Accounts } from "@/lib/accounts/accounts";
import type { OidcSettings } from "@/lib/accounts/oidc-client";
import type { Database } from "@/lib/db/connection";
import type { Limits } from "@/lib/domain/limits";
import type { ManagedModels } from "@/lib/models/managed-models";
import { Approvals } from "@/lib/services/approvals";
import { Attachments } from "@/lib/services/attachments";
import type { UnpackUpload } from "@/lib/services/attachments/upload-source";
import { Branches } from "@/lib/services/branches";
import { ChatHandover } from "@/lib/services/chat-handover";
import { ChatList } from "@/lib/services/chat-list";
import { ChatSearch } from "@/lib/services/chat-search";
import { Chats } from "@/lib/services/chats";
import { Comments } from "@/lib/services/comments";
import { DescendantOutcomes } from "@/lib/services/descendant-outcomes";
import { Exports } from "@/lib/services/exports";
import { Files } from "@/lib/services/files";
import { KeyedRequests } from "@/lib/services/keyed-requests";
import { OddOneFinder } from "@/lib/services/odd-ones";
import { Previews } from "@/lib/services/previews";
import { RowsRuns } from "@/lib/services/rows-runs";
import { SavedWorkflows } from "@/lib/services/saved-workflows";
import { Sessions } from "@/lib/services/sessions";
import { ShareTokens } from "@/lib/services/share-tokens";
import { Shares } from "@/lib/services/shares";
import { Sharing } from "@/lib/services/sharing";
import { SpendingCaps } from "@/lib/services/spending-caps";
import { Steps } from "@/lib/services/steps";
import { Timelines } from "@/lib/services/timelines";
import { createToolAdmin } from "@/lib/services/tool-admin";
import { Trials } from "@/lib/services/trials";
import { UsageReports } from "@/lib/services/usage-reports";
import type { SearchIndexer } from "@/lib/store/search/indexer";
import type { Store } from "@/lib/store/store";
import type { Documents } from "@/lib/tools/documents/documents";
import type { McpServers } from "@/lib/tools/mcp/servers";
import type { WebSearch } from "@/lib/tools/web/web-search";
import type { FileStore } from "@/lib/tools/workspace/file-store";
import type { Workspaces } from "@/lib/tools/workspace/workspaces";
import type { Clock } from "@/lib/util/clock";
import type { Log } from "@/lib/util/log";
import type { WorkflowFiles } from "@/lib/workflows/files";
import type { Engine } from "./engine";

/* oxlint-disable typescript/explicit-function-return-type -- The lists give the types. */

/** What services are built from. Each service declares the parts that it needs. */
export interface Parts extends Engine {
  store: Store;
  database: Database;
  audit: Audit;
  models: ManagedModels;
  workspaces: Workspaces;
  documents: Documents;
  workflowFiles: WorkflowFiles;
  limits: Limits;
  fileStore: FileStore;
  unpackUpload: UnpackUpload;
  indexer: SearchIndexer;
  webSearch: WebSearch;
  mcp: McpServers;
  /** Signs cookies and share links. */
  secret: string;
  clock: Clock;
  newId: () => string;
  log: Log;
}

export type Services = ReturnType<typeof createServices>;

/**
 * Lists the services. A line added here is `skein.<name>` in every route and page.
 * Constructing a service starts no work.
 */
export function createServices(parts: Parts) {
  const { store, database, trees, sessionReader, models, audit, clock } = parts;
  const attachments = new Attachments(parts);
  const chats = new Chats(parts);
  const files = new Files(parts);
  const search = new ChatSearch(database, parts.indexer, clock);
  const sessions = new Sessions({ ...parts, attachments });
  const rowsRuns = new RowsRuns({ ...parts, files: parts.workflowFiles });
  const sharing = new Sharing(parts);
  return {
    approvals: new Approvals(trees, store.writer),
    attachments,
    audit,
    branches: new Branches({ ...parts, sessions }),
    chatHandover: new ChatHandover(parts),
    chatList: new ChatList({ ...parts, search }),
    chats,
    comments: new Comments(parts),
    exports: new Exports(database, sessionReader, clock),
    files,
    keyedRequests: new KeyedRequests(parts),
    models,
    oddOnes: new OddOneFinder(store, sessionReader),
    outcomes: new DescendantOutcomes(store, trees, sessionReader, parts.manager),
    previews: new Previews({ ...parts, files }),
    recipes: parts.recipes,
    rowsRuns,
    savedWorkflows: new SavedWorkflows({ ...parts, chats }),
    search,
    sessions,
    shares: new Shares({ ...parts, chats, sharing }),
    sharing,
    spendingCaps: new SpendingCaps(parts),
    steps: new Steps(database, trees, sessionReader),
    streams: parts.streams,
    timelines: new Timelines(store, sessionReader, clock),
    toolAdmin: createToolAdmin({ search: parts.webSearch, mcp: parts.mcp }, models),
    trials: new Trials({ ...parts, rowsRuns }),
    usage: new UsageReports(database, clock),
  };
}

/** The address and the credentials by which the server is reached. */
export interface ServerAccess {
  /** The public address. */
  url: string;
  /** Each has every right. */
  operatorKeys: string[];
  /** Lets whoever has it create the first admin. */
  setupToken: string;
}

export type ServerServices = ReturnType<typeof createServerServices>;

/** Lists the services that need a public address, which `skein run` does not have. */
export function createServerServices(
  parts: Parts & ServerAccess & { oidc: OidcSettings | null },
  { chatHandover, sharing }: Services,
) {
  const accounts = new Accounts({
    ...parts,
    onRightsLost: () => parts.streams.recheck(),
    onRemoved: () => chatHandover.run(),
  });
  return { accounts, shareTokens: new ShareTokens({ ...parts, accounts, sharing }) };
}
