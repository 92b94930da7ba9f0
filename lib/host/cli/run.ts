import { Problem } from "@/lib/domain/problem";
import type { Session } from "@/lib/domain/session";
import type { Settings } from "../node/settings";
import { Answerer } from "./answerer";
import type { Chats } from "./chats";
import { followUntilRest } from "./follow";
import { openChats } from "./open-chats";
import { answerIn, wholeTree } from "./output";
import { EXIT, type Program } from "./program";
import { progressOn, type ProgressView } from "./progress";
import { stopSignal, unlessInsisted, type StopSignal } from "./signals";
import { taskFrom } from "./task";
import { terminalPrompt } from "./terminal-prompt";
import { printable, printableJson } from "@/lib/domain/printable";

const NO_MODEL =
  "No model is connected. Set SKEIN_MODEL, with OPENAI_API_KEY or OPENAI_BASE_URL, or connect one in the browser.";

interface Ending {
  chat: Session;
  signal: StopSignal | null;
}

/** Runs one task in a new chat, and returns the exit code. */
export async function run(
  command: { task: string | undefined; json: boolean; approve: boolean },
  settings: Settings,
  { root }: Program,
): Promise<number> {
  const task = await taskFrom(command.task);
  const progress = progressOn(process.stderr);
  const chats = await openChats(settings, root, (text) => progress.note(text));
  try {
    const ending = await runTask(chats, task, command.approve, progress).finally(() =>
      progress.end(),
    );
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

async function runTask(
  chats: Chats,
  task: string,
  approve: boolean,
  progress: ProgressView,
): Promise<Ending> {
  const { id, model } = await chats.create();
  if (model === null) {
    await chats.remove(id);
    throw new Problem(409, NO_MODEL);
  }
  const answerer = new Answerer({ chats, chatId: id, progress, approve, prompt: terminalPrompt() });
  const interrupted = stopSignal();
  const sent = chats.send(id, task);
  const rested = sent.then(() => {
    const link = chats.linkTo(id);
    if (link) progress.note(`Follow it at ${link}`);
    return followUntilRest(chats, id, progress, (open) => answerer.follow(open));
  });
  const first = await Promise.race([rested, interrupted, answerer.failed]).finally(() =>
    answerer.end(),
  );
  if (typeof first === "object") return { chat: first, signal: null };

  progress.note("Cancelling…");
  const cancelled = sent.then(() => chats.stopAll(id)).then(() => rested);
  const chat = await unlessInsisted(cancelled, "Left before cancelling. The task may still go on.");
  return { chat, signal: first };
}

function verdictOn({ chat, signal }: Ending): { code: number; why: string | null } {
  if (signal) return { code: EXIT[signal], why: "Cancelled." };
  if (chat.error !== null) return { code: EXIT.failed, why: chat.error };
  if (chat.pause) return { code: EXIT.paused, why: chat.pause.message };
  return { code: EXIT.done, why: null };
}
