import { join } from "node:path";
import { isProblem, messageOf, Problem } from "@/lib/domain/problem";
import { openModels } from "@/lib/models/models";
import type { Database } from "@/lib/store/connection";
import { openStore, type Store } from "@/lib/store/store";
import type { Skein } from "../current";
import { startEngine } from "../engine";
import { Files } from "../files";
import { newId } from "../ids";
import { Search } from "../search";
import { toolAdminFor } from "../tool-admin";
import { openAttachments } from "./attachments/open";
import { nodeClock } from "./clock";
import { claimDatabaseFile, DataFolder } from "./data-folder";
import { openDatabase } from "./database";
import { openExternalAgents } from "./external/open";
import { log } from "./log";
import { loadPriceList } from "./price-list";
import { threadedReader } from "./recipe-reader";
import type { Settings } from "./settings";
import { createTransport } from "./transport";
import { openWeb, type Web } from "./web/open";
import { workerSandbox } from "./workflow-sandbox";
import { openWorkspaces } from "./workspace/open";

const CHECKPOINT = { sql: "pragma wal_checkpoint(truncate)", args: [] };

/** What the server and `skein run` have in common. */
export interface Core extends Pick<
  Skein,
  "engine" | "models" | "files" | "attachments" | "search" | "toolAdmin"
> {
  web: Web;
  database: Database;
  secret: string;
  /** Rests all work. Resolves when everything is stored. */
  close(): Promise<void>;
}

/** Makes this process the only owner of its data, or throws InUse having changed none of it. */
export async function claimData({ dataFolder, databaseFile }: Settings): Promise<void> {
  await new DataFolder(dataFolder).claim().catch(blame("SKEIN_DATA"));
  if (databaseFile) await claimDatabaseFile(databaseFile).catch(blame("SKEIN_DATABASE_URL"));
}

export interface Storage {
  store: Store;
  secret: string;
  close(): Promise<void>;
}

/** Migrates the claimed data, and starts no work. `root` is Skein's own folder. */
export async function openStorage(settings: Settings, root: string): Promise<Storage> {
  const secret = new DataFolder(settings.dataFolder).secret();
  const connection = await openDatabase(settings.database, join(root, "drizzle")).catch(
    blame(settings.environment.SKEIN_DATABASE_URL ? "SKEIN_DATABASE_URL" : "SKEIN_DATA"),
  );
  const store = await openStore(connection, nodeClock, newId, stopDeposed);
  const close = async (): Promise<void> => {
    // Leaves the database whole in its one file, for whoever copies it.
    if (settings.databaseFile) await connection.read(CHECKPOINT);
    connection.close();
  };
  return { store, secret, close };
}

/** Opens the claimed data and picks up its unfinished work. */
export async function openCore(settings: Settings, root: string): Promise<Core> {
  const { environment, limits } = settings;
  const clock = nodeClock;
  const storage = await openStorage(settings, root);
  const { store, secret } = storage;
  const { database } = store;
  const models = await openModels({
    database,
    secret,
    environment,
    transport: createTransport(),
    loadPriceList,
    clock,
  });
  const { disk, workspaces, tools } = openWorkspaces(settings, root, store);
  const web = await openWeb({ settings, root, database, secret, clock });
  const engine = await startEngine({
    store,
    clock,
    newId,
    models,
    limits,
    log,
    namesChats: true,
    recipeReader: threadedReader(root),
    tools: [...tools, web.fetch],
    toolSources: [web.search, web.mcp],
    externalAgents: openExternalAgents(settings, root, workspaces),
    sandbox: workerSandbox(root),
    readImage: (agent, file) => workspaces.of(agent.tree).readKept(file),
  });
  const files = new Files(engine, workspaces, database);
  const attachments = openAttachments(settings, root, {
    engine,
    database,
    files: disk,
    workspaces,
  });
  const search = new Search(store, clock, log);
  const close = async (): Promise<void> => {
    search.close();
    attachments.close();
    await engine.close();
    await web.mcp.close();
    await workspaces.settled();
    await storage.close();
  };
  const toolAdmin = toolAdminFor(web, models);
  return { engine, search, models, files, attachments, web, toolAdmin, database, secret, close };
}

/** Nothing more can be stored, so there is no shutting down cleanly. The new owner recovers. */
function stopDeposed(): never {
  console.error(
    "skein: Another process has taken over the database, or a write's outcome was lost. Stopping.",
  );
  process.exit(1);
}

/** Names the setting behind a file or a database that cannot be opened. */
function blame(variable: string): (error: unknown) => never {
  return (error) => {
    throw isProblem(error) ? error : new Problem(500, `${variable}: ${messageOf(error)}`);
  };
}
