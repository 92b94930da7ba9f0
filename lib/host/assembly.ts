import { Audit } from "@/lib/access/audit";
import { openModels } from "@/lib/models/managed-models";
import { SearchIndexer } from "@/lib/store/search/indexer";
import { replyReviewer } from "@/lib/tools/replies/reviewer";
import { errorLogFields } from "@/lib/util/error-log-fields";
import { newId } from "@/lib/util/ids";
import type { Skein } from "./current-skein";
import { startEngine } from "./engine";
import type { Platform } from "./platform";
import {
  createServerServices,
  createServices,
  type Parts,
  type ServerAccess,
  type Services,
} from "./services";
import type { TeamSettings } from "./settings";
import { openWebTools, openWorkspaces } from "./tools";

/** All of Skein that works without an HTTP server. `skein run` needs only this. */
export interface Core {
  platform: Platform;
  parts: Parts;
  services: Services;
  /** Suspends all work until the next start. Resolves when everything is stored. */
  close(): Promise<void>;
}

/** Builds the core, and resumes the unfinished work in the platform's store. */
export async function assembleCore(settings: TeamSettings, platform: Platform): Promise<Core> {
  const { clock, log, store, secret, transport, loadPriceList } = platform;
  const { environment, limits } = settings;
  const { database } = store;
  const audit = new Audit(database, clock);
  const basics = { store, database, audit, secret, clock, newId, log };
  const models = await openModels({ ...basics, environment, transport, loadPriceList });
  const { workspaces, documents, workflowFiles, tools } = openWorkspaces(platform);
  const web = await openWebTools(platform, audit, { workspaces, documents });
  const engine = await startEngine({
    ...basics,
    models,
    limits,
    memoryBytes: platform.memoryBytes,
    generatesTitles: true,
    observers: platform.observers,
    recipeReader: platform.recipeReader,
    tools: [...tools, web.fetch],
    toolSources: [web.search, web.mcp],
    externalAgents: platform.externalAgents?.(workspaces),
    sandbox: platform.sandbox,
    reviewReply: replyReviewer(workspaces, log, platform.checkChart),
    workflowFiles,
    applyChanges: (trial) => workspaces.copyOf(trial).apply(),
    readImage: (agent, file) => workspaces.usedBy(agent).snapshots.read(file),
  });
  const parts: Parts = {
    ...basics,
    ...engine,
    models,
    workspaces,
    documents,
    workflowFiles,
    limits,
    fileStore: platform.workspace.files,
    unpackUpload: platform.unpackUpload,
    indexer: new SearchIndexer(store, clock, log),
    webSearch: web.search,
    mcp: web.mcp,
  };
  const services = createServices(parts);
  services.attachments.startSweeping();
  // Chats can still be read while storage refuses writes, and the next start tries again.
  await services.chatHandover
    .run()
    .catch((error: unknown) => log("storage.failed", errorLogFields(error)));
  return {
    platform,
    parts,
    services,
    async close() {
      parts.indexer.close();
      services.attachments.close();
      await engine.close();
      await web.mcp.close();
      await workspaces.whenRemovalsDone();
    },
  };
}

/** Adds what pages and routes need besides the core. */
export function assembleSkein(settings: TeamSettings, core: Core, access: ServerAccess): Skein {
  return {
    ...core.services,
    ...createServerServices({ ...core.parts, ...access, oidc: settings.oidc }, core.services),
    canStartProcesses: core.platform.externalAgents !== undefined,
    url: access.url,
    log: core.platform.log,
  };
}
