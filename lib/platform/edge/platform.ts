import { calcPrice } from "@pydantic/genai-prices";
import type { ObjectState, Storage } from "cloudflare:workers";
import { nanoid } from "nanoid";
import { WORKSPACE_LIMITS } from "@/lib/domain/files";
import type { Platform } from "@/lib/host/platform";
import type { TeamSettings } from "@/lib/host/settings";
import { AddressPolicy } from "@/lib/net/address-policy";
import { logObserver } from "@/lib/observability/log-observer";
import { log as logLine } from "@/lib/platform/common/console-log";
import { openStore } from "@/lib/store/store";
import type { Clock } from "@/lib/util/clock";
import { newId } from "@/lib/util/ids";
import type { Log } from "@/lib/util/log";
import { createIntake } from "../common/attachments/intake";
import { openEdgeDatabase } from "./database";
import { inlineDocumentReader } from "./document-reader";
import type { Assets } from "./env";
import { checkChart, readPage, recipeReader, sandbox, shell } from "./inline";
import { guardedClient, send, transport } from "./network";
import { SqlFileStore } from "./sql-file-store";
import { uploadReaders } from "./upload-readers";

/** An isolate has 128 MB in all, and cannot ask how much of it is free. */
const MEMORY_FOR_CHILDREN = 48_000_000;
/** For the same reason: a document, a zip and a file in the shell are held whole. */
const LIMITS = { ...WORKSPACE_LIMITS, fileBytes: 50_000_000, uploadBytes: 25 * 1024 * 1024 };
const SECRET_CHARS = 43;

const clock: Clock = {
  now: () => Date.now(),
  steadyNow: () => performance.now(),
  after(ms, callback) {
    const timeout = setTimeout(callback, ms);
    return () => clearTimeout(timeout);
  },
};

/** One team's platform, over the storage of its Durable Object. */
export async function openEdgePlatform(
  team: string,
  settings: TeamSettings,
  state: ObjectState,
  assets: Assets,
): Promise<Platform> {
  const { storage } = state;
  const log: Log = (event, fields) => logLine(event, { team, ...fields });
  const stopDeposed = (): never => state.abort("A write's outcome was lost.");
  const guarded = guardedClient(new AddressPolicy(settings.allowedPrivate), clock);
  return {
    clock,
    log,
    observers: [logObserver(log)],
    store: await openStore({
      connection: openEdgeDatabase(storage),
      clock,
      newId,
      log,
      onDeposed: stopDeposed,
    }),
    memoryBytes: MEMORY_FOR_CHILDREN,
    secret: loadOrCreateSecret(storage),
    transport,
    loadPriceList: () => ({ calcPrice }),
    web: { guardedClient: guarded, send, readPage, operatorServers: [] },
    workspace: { files: new SqlFileStore(storage), limits: LIMITS, shell },
    unpackUpload: createIntake(guarded, uploadReaders),
    documentReader: inlineDocumentReader(assets),
    checkChart,
    recipeReader,
    sandbox,
  };
}

export function newSecret(): string {
  return nanoid(SECRET_CHARS);
}

/** Made at the team's first start. It never leaves the object. */
function loadOrCreateSecret({ kv }: Storage): string {
  if (!kv.get("secret")) kv.put("secret", newSecret());
  return kv.get("secret") as string;
}
