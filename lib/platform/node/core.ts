import { join } from "node:path";
import { getHeapStatistics } from "node:v8";
import { assembleCore, type Core } from "@/lib/host/assembly";
import type { Observer } from "@/lib/observability/observer";
import { log } from "@/lib/platform/common/console-log";
import { openStore, type Store } from "@/lib/store/store";
import { newId } from "@/lib/util/ids";
import { isProblem, errorMessage, Problem } from "@/lib/util/problem";
import { nodeIntake } from "./attachments/intake";
import { chartChecker } from "./chart-checker";
import { nodeClock } from "./clock";
import { threadedDocumentReader } from "./documents/reader";
import { openExternalAgents } from "./external/open";
import { loadPriceList } from "./price-list";
import { threadedRecipeReader } from "./recipe-reader";
import type { DataLocation, Settings } from "./settings";
import { claimDatabaseFile, DataFolder } from "./storage/data-folder";
import { openDatabase } from "./storage/database";
import { prepareToMigrate } from "./storage/migrations";
import { createTransport } from "./transport";
import { openWebAccess } from "./web/open";
import { workerSandbox } from "./workflow-sandbox";
import { openWorkspaceAccess } from "./workspace/open";

const CHECKPOINT = { sql: "pragma wal_checkpoint(truncate)", args: [] };

/** Makes this process the only owner of its data, or throws DataInUse having changed none of it. */
export async function claimData({ dataFolder, databaseFile }: DataLocation): Promise<void> {
  await new DataFolder(dataFolder).claim().catch(rethrowAbout("SKEIN_DATA"));
  if (databaseFile) await claimDatabaseFile(databaseFile).catch(rethrowAbout("SKEIN_DATABASE_URL"));
}

export interface NodeStorage {
  store: Store;
  secret: string;
  close(): Promise<void>;
}

/** Migrates the claimed data, and starts no work. `root` is Skein's own folder. */
export async function openStorage(settings: Settings, root: string): Promise<NodeStorage> {
  const folder = new DataFolder(settings.dataFolder);
  const migrations = join(root, "drizzle");
  const explain = rethrowAbout(
    settings.environment.SKEIN_DATABASE_URL ? "SKEIN_DATABASE_URL" : "SKEIN_DATA",
  );
  folder.assertNotHalfRestored();
  await prepareToMigrate(settings, migrations).catch(explain);
  const secret = folder.secret();
  const connection = await openDatabase(settings.database, migrations).catch(explain);
  const store = await openStore({
    connection,
    clock: nodeClock,
    newId,
    log,
    onDeposed: exitOnLostOwnership,
  });
  const close = async (): Promise<void> => {
    // Leaves the database whole in its one file, for whoever copies it.
    if (settings.databaseFile) await connection.read(CHECKPOINT);
    connection.close();
  };
  return { store, secret, close };
}

/** Opens the claimed data and picks up its unfinished work. */
export async function openCore(
  settings: Settings,
  root: string,
  observers: Observer[] = [],
): Promise<Core> {
  const tracing = settings.traces && (await import("./tracing/open")).openTracing(settings.traces);
  const storage = await openStorage(settings, root);
  const web = openWebAccess(settings, root, nodeClock);
  const core = await assembleCore(settings, {
    clock: nodeClock,
    log,
    observers: tracing ? [...observers, tracing.observer] : observers,
    store: storage.store,
    // The other half is for chats, requests and what has not been collected yet.
    memoryBytes: getHeapStatistics().total_available_size / 2,
    secret: storage.secret,
    transport: createTransport(),
    loadPriceList,
    web,
    workspace: openWorkspaceAccess(settings, root),
    unpackUpload: nodeIntake(root, web.guardedClient),
    documentReader: threadedDocumentReader(root),
    checkChart: chartChecker(root),
    recipeReader: threadedRecipeReader(root),
    sandbox: workerSandbox(root),
    externalAgents: (workspaces) => openExternalAgents(settings, root, workspaces),
  });
  async function close(): Promise<void> {
    await core.close();
    await storage.close();
    await tracing?.close();
  }
  return { ...core, close };
}

/** Nothing more can be stored, so there is no shutting down cleanly. The new owner recovers. */
function exitOnLostOwnership(): never {
  console.error(
    "skein: Another process has taken over the database, or a write's outcome was lost. Stopping.",
  );
  process.exit(1);
}

/** Names the setting behind a file or a database that cannot be opened. */
function rethrowAbout(variable: string): (error: unknown) => never {
  return (error) => {
    throw isProblem(error) ? error : new Problem(500, `${variable}: ${errorMessage(error)}`);
  };
}
