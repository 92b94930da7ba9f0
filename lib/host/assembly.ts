import { Audit } from "@/lib/access/audit";
import { Accounts } from "@/lib/accounts/accounts";
import { openModels } from "@/lib/models/managed-models";
import { Attachments } from "@/lib/services/attachments";
import { Branches } from "@/lib/services/branches";
import { ChatSearch } from "@/lib/services/chat-search";
import { Files } from "@/lib/services/files";
import { ShareTokens } from "@/lib/services/share-tokens";
import { createToolAdmin } from "@/lib/services/tool-admin";
import { UsageReports } from "@/lib/services/usage-reports";
import { newId } from "@/lib/util/ids";
import type { Skein } from "./current-skein";
import { startEngine } from "./engine";
import type { Platform } from "./platform";
import type { TeamSettings } from "./settings";
import { openWebTools, openWorkspaces, type WebTools } from "./tools";

/** The parts of Skein that work without an HTTP server. `skein run` needs only these. */
export interface Core {
  platform: Platform;
  web: WebTools;
  services: Pick<
    Skein,
    "engine" | "models" | "files" | "attachments" | "branches" | "search" | "toolAdmin"
  >;
  /** Suspends all work until the next start. Resolves when everything is stored. */
  close(): Promise<void>;
}

/** Builds the core, and resumes the unfinished work in the platform's store. */
export async function assembleCore(settings: TeamSettings, platform: Platform): Promise<Core> {
  const { clock, log, store, secret, transport, loadPriceList } = platform;
  const { environment, limits } = settings;
  const { database } = store;
  const models = await openModels({
    database,
    secret,
    environment,
    transport,
    loadPriceList,
    clock,
  });
  const { workspaces, tools } = openWorkspaces(platform);
  const web = await openWebTools(platform);
  const engine = await startEngine({
    store,
    clock,
    newId,
    models,
    limits,
    log,
    generatesTitles: true,
    observers: platform.observers,
    recipeReader: platform.recipeReader,
    tools: [...tools, web.fetch],
    toolSources: [web.search, web.mcp],
    externalAgents: platform.externalAgents?.(workspaces),
    sandbox: platform.sandbox,
    readImage: (agent, file) => workspaces.of(agent.tree).readBlob(file),
  });
  const files = new Files(engine, workspaces, database);
  const attachments = new Attachments({
    engine,
    database,
    files: platform.workspace.files,
    workspaces,
    prepareUpload: platform.prepareUpload,
    clock,
    newId,
    log,
  });
  const branches = new Branches(engine, store, workspaces);
  const search = new ChatSearch(store, clock, log);
  const toolAdmin = createToolAdmin(web, models, new Audit(database, clock));
  return {
    platform,
    web,
    services: { engine, models, files, attachments, branches, search, toolAdmin },
    async close() {
      search.close();
      attachments.close();
      await engine.close();
      await web.mcp.close();
      await workspaces.whenRemovalsDone();
    },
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

/** Adds what pages and routes need besides the core. */
export function assembleSkein(
  settings: TeamSettings,
  core: Core,
  serverAccess: ServerAccess,
): Skein {
  const { clock, log, secret, store } = core.platform;
  const { database } = store;
  const { streams } = core.services.engine;
  const { url } = serverAccess;
  const audit = new Audit(database, clock);
  const accounts = new Accounts({
    ...serverAccess,
    database,
    secret,
    clock,
    newId,
    audit,
    onRightsLost: () => streams.recheck(),
    oidc: settings.oidc,
    log,
  });
  return {
    ...core.services,
    streams,
    usage: new UsageReports(database, clock),
    accounts,
    shareTokens: new ShareTokens({ database, secret, clock, accounts, url }),
    audit,
    canStartProcesses: core.platform.externalAgents !== undefined,
    url,
    log,
  };
}
