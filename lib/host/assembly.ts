import { Accounts } from "@/lib/access/accounts";
import { Audit } from "@/lib/access/audit";
import { Links } from "@/lib/access/links";
import { UsageReports } from "@/lib/access/usage-reports";
import { openModels } from "@/lib/models/models";
import { Attachments } from "./services/attachments/attachments";
import { Branches } from "./services/branches";
import type { Skein } from "./current";
import { startEngine } from "./engine";
import { Files } from "./services/files";
import { newId } from "./ids";
import type { Runtime } from "./runtime";
import { Search } from "./services/search";
import type { TeamSettings } from "./settings";
import { toolAdminFor } from "./services/tool-admin";
import { openWeb, openWorkspaces, type Web } from "./tools";

/** The parts of Skein that work without an HTTP server. `skein run` needs only these. */
export interface Core {
  runtime: Runtime;
  web: Web;
  services: Pick<
    Skein,
    "engine" | "models" | "files" | "attachments" | "branches" | "search" | "toolAdmin"
  >;
  /** Suspends all work until the next start. Resolves when everything is stored. */
  close(): Promise<void>;
}

/** Builds the core, and resumes the unfinished work in the platform's store. */
export async function assembleCore(settings: TeamSettings, runtime: Runtime): Promise<Core> {
  const { clock, log, store, secret, transport, loadPriceList } = runtime;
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
  const { workspaces, tools } = openWorkspaces(runtime);
  const web = await openWeb(runtime);
  const engine = await startEngine({
    store,
    clock,
    newId,
    models,
    limits,
    log,
    namesChats: true,
    observers: runtime.observers,
    recipeReader: runtime.recipeReader,
    tools: [...tools, web.fetch],
    toolSources: [web.search, web.mcp],
    externalAgents: runtime.externalAgents?.(workspaces),
    sandbox: runtime.sandbox,
    readImage: (agent, file) => workspaces.of(agent.tree).readKept(file),
  });
  const files = new Files(engine, workspaces, database);
  const attachments = new Attachments({
    engine,
    database,
    files: runtime.workspace.files,
    workspaces,
    intake: runtime.intake,
    clock,
    newId,
    log,
  });
  const branches = new Branches(engine, store, workspaces);
  const search = new Search(store, clock, log);
  const toolAdmin = toolAdminFor(web, models, new Audit(database, clock));
  return {
    runtime,
    web,
    services: { engine, models, files, attachments, branches, search, toolAdmin },
    async close() {
      search.close();
      attachments.close();
      await engine.close();
      await web.mcp.close();
      await workspaces.settled();
    },
  };
}

/** The address and the credentials by which the server is reached. */
export interface Entrance {
  /** The public address. */
  url: string;
  /** Each has every right. */
  operatorKeys: string[];
  /** Lets whoever has it create the first admin. */
  setupToken: string;
}

/** Adds what pages and routes need besides the core. */
export function assembleSkein(settings: TeamSettings, core: Core, entrance: Entrance): Skein {
  const { clock, log, secret, store } = core.runtime;
  const { database } = store;
  const { streams } = core.services.engine;
  const { url } = entrance;
  const audit = new Audit(database, clock);
  const accounts = new Accounts({
    ...entrance,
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
    links: new Links({ database, secret, clock, accounts, url }),
    audit,
    startsPrograms: core.runtime.externalAgents !== undefined,
    url,
    log,
  };
}
