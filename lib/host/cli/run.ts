import { text as readText } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { isProblem, Problem } from "@/lib/domain/problem";
import { messageText, parseInput } from "@/lib/domain/requests";
import type { Session } from "@/lib/domain/session";
import { z } from "zod";
import { claimData, openCore } from "../node/core";
import { DataFolder } from "../node/data-folder";
import { InUse } from "../node/lock";
import type { Settings } from "../node/settings";
import type { Chats } from "./chats";
import { embeddedChats } from "./embedded-chats";
import { followUntilRest } from "./follow";
import { misuse } from "./help";
import { answerIn, wholeTree } from "./output";
import { EXIT, type Program } from "./program";
import { progressOn, type ProgressView } from "./progress";
import { serverChats } from "./server-chats";
import { stopSignal, type StopSignal } from "./signals";
import { printable, printableJson } from "./terminal";

/** A signal that repeats sooner than this is the same keystroke, passed on by npm. */
const SECOND_THOUGHT_MS = 1_000;

interface Ending {
  chat: Session;
  signal: StopSignal | null;
}

/** Runs one task in a new chat, and returns the exit code. */
export async function run(
  command: { task: string | undefined; json: boolean },
  settings: Settings,
  { root }: Program,
): Promise<number> {
  const task = await taskFrom(command.task);
  const progress = progressOn(process.stderr);
  const chats = await openChats(settings, root, progress);
  try {
    const ending = await runTask(chats, task, progress).finally(() => progress.end());
    const { code, why } = verdictOn(ending);
    const answer = code === EXIT.done ? answerIn(await chats.messages(ending.chat.id)) : null;
    if (command.json) console.log(printableJson(await wholeTree(chats, ending.chat, answer)));
    else if (answer !== null) console.log(printable(answer));
    if (why !== null) console.error(`skein: ${printable(why)}`);
    return code;
  } finally {
    await chats.close();
  }
}

async function taskFrom(argument: string | undefined): Promise<string> {
  if (argument === undefined && process.stdin.isTTY) throw misuse("Give a task.");
  const task =
    argument === undefined || argument === "-"
      ? (await readText(process.stdin)).replaceAll("\r\n", "\n")
      : argument;
  return parseInput(z.object({ task: messageText }), { task: task.trim() }).task;
}

/** The lock says whether anyone owns the data. A note that a crashed server left does not. */
async function openChats(settings: Settings, root: string, progress: ProgressView): Promise<Chats> {
  const { dataFolder } = settings;
  try {
    await claimData(settings);
  } catch (error) {
    if (!(error instanceof InUse && error.path === dataFolder)) throw error;
    return serverChats(new DataFolder(dataFolder), () => progress.note("Waiting for the server…"));
  }
  return embeddedChats(await openCore(settings, root));
}

async function runTask(chats: Chats, task: string, progress: ProgressView): Promise<Ending> {
  const { id } = await chats.create();
  const interrupted = stopSignal();
  try {
    await chats.send(id, task);
  } catch (error) {
    if (isProblem(error) && error.status < 500) await chats.remove(id);
    throw error;
  }
  const link = chats.linkTo(id);
  if (link) progress.note(`Follow it at ${link}`);

  const rested = followUntilRest(chats, id, progress);
  const first = await Promise.race([rested, interrupted]);
  if (typeof first === "object") return { chat: first, signal: null };

  progress.note("Cancelling…");
  const chat = await Promise.race([
    chats.stopAll(id).then(() => rested),
    delay(SECOND_THOUGHT_MS).then(stopSignal),
  ]);
  if (typeof chat === "object") return { chat, signal: first };
  throw new Problem(503, "Left before the cancellation was confirmed. The task may still go on.");
}

function verdictOn({ chat, signal }: Ending): { code: number; why: string | null } {
  if (signal) return { code: EXIT[signal], why: "Cancelled." };
  if (chat.error !== null) return { code: EXIT.failed, why: chat.error };
  if (chat.pause) return { code: EXIT.paused, why: chat.pause.message };
  return { code: EXIT.done, why: null };
}
