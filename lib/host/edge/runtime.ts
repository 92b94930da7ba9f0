import { calcPrice } from "@pydantic/genai-prices";
import type { ObjectState, Storage } from "cloudflare:workers";
import { nanoid } from "nanoid";
import type { Clock } from "@/lib/domain/clock";
import type { Log } from "@/lib/domain/log";
import { AddressPolicy } from "@/lib/net/address-policy";
import { openStore } from "@/lib/store/store";
import { intakeWith } from "../common/attachments/intake";
import { newId } from "../ids";
import { log as logLine } from "../log";
import { workLog } from "../observing/work-log";
import type { Runtime } from "../runtime";
import type { TeamSettings } from "../settings";
import { openDatabase } from "./database";
import type { Assets } from "./env";
import { readPage, recipeReader, sandbox, shell } from "./inline";
import { guardedClient, send, transport } from "./network";
import { readersWith } from "./readers";
import { SqlFiles } from "./sql-files";

const SECRET_CHARS = 43;

const clock: Clock = {
  now: () => Date.now(),
  after(ms, callback) {
    const timeout = setTimeout(callback, ms);
    return () => clearTimeout(timeout);
  },
};

/** One team's platform, over the storage of its Durable Object. */
export async function openRuntime(
  team: string,
  settings: TeamSettings,
  state: ObjectState,
  assets: Assets,
): Promise<Runtime> {
  const { storage } = state;
  const log: Log = (event, fields) => logLine(event, { team, ...fields });
  const stopDeposed = (): never => state.abort("A write's outcome was lost.");
  const guarded = guardedClient(new AddressPolicy(settings.allowedPrivate), clock);
  return {
    clock,
    log,
    observers: [workLog(log)],
    store: await openStore(openDatabase(storage), clock, newId, stopDeposed),
    secret: secretIn(storage),
    transport,
    loadPriceList: () => ({ calcPrice }),
    web: { guarded, send, readPage, namedServers: [] },
    workspace: { files: new SqlFiles(storage), shell },
    intake: intakeWith(guarded, readersWith(assets)),
    recipeReader,
    sandbox,
  };
}

export function newSecret(): string {
  return nanoid(SECRET_CHARS);
}

/** Made at the team's first start. It never leaves the object. */
function secretIn({ kv }: Storage): string {
  if (!kv.get("secret")) kv.put("secret", newSecret());
  return kv.get("secret") as string;
}
