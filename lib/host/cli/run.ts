import { basename } from "node:path";
import { Problem } from "@/lib/domain/problem";
import type { Session } from "@/lib/domain/session";
import type { Settings } from "../node/settings";
import { Answerer } from "./answerer";
import type { Chats } from "./chats";
import { followUntilRest } from "./follow";
import { misuse } from "./help";
import { openChats } from "./open-chats";
import { answerIn, resultIn, wholeTree } from "./output";
import { EXIT, type Program } from "./program";
import { progressOn, type ProgressView } from "./progress";
import { recipeRunFrom, type RecipeRun } from "./recipe";
import { stopSignal, unlessInsisted, type StopSignal } from "./signals";
import { taskFrom } from "./task";
import { terminalPrompt } from "./terminal-prompt";
import { oneLine, printable, printableJson } from "@/lib/domain/printable";

const NO_MODEL =
  "No model is connected. Set SKEIN_MODEL, with OPENAI_API_KEY or OPENAI_BASE_URL, or connect one in the browser.";

export interface RunCommand {
  task: string | undefined;
  recipe: string | undefined;
  params: string[];
  json: boolean;
  approve: boolean;
}

/** A recipe with a prompt needs no task. */
interface Job {
  task: string | null;
  recipe?: RecipeRun;
}

interface Ending {
  chat: Session;
  signal: StopSignal | null;
}

/** Runs one task in a new chat, and returns the exit code. */
export async function run(
  command: RunCommand,
  settings: Settings,
  { root }: Program,
): Promise<number> {
  const job = await jobFrom(command, root);
  const progress = progressOn(process.stderr);
  const chats = await openChats(settings, root, (text) => progress.note(text));
  try {
    for (const file of job.recipe?.recipeFiles ?? []) {
      // Its sub-recipes travel with it, so the library need not have them.
      const { warnings } = await chats.check(file);
      for (const warning of warnings.filter((one) => !one.startsWith("sub_recipes:"))) {
        progress.note(oneLine(`${basename(file.name)}: ${warning}`));
      }
    }
    const ending = await runTask(chats, job, command.approve, progress).finally(() =>
      progress.end(),
    );
    const { code, why } = verdictOn(ending);
    const said = code === EXIT.done ? await chats.messages(ending.chat.id) : null;
    const answer = said && answerIn(said);
    const result = said && resultIn(said);
    if (command.json)
      console.log(printableJson(await wholeTree(chats, ending.chat, { answer, result })));
    else if (result !== null) console.log(printableJson(result));
    else if (answer !== null) console.log(printable(answer));
    if (why !== null) console.error(`skein: ${printable(why)}`);
    return code;
  } finally {
    await chats.close();
  }
}

async function jobFrom({ task, recipe: path, params }: RunCommand, root: string): Promise<Job> {
  if (path === undefined) return { task: await taskFrom(task) };
  const recipe = await recipeRunFrom(path, params, root);
  const hasPrompt = recipe.definition.prompt.trim() !== "";
  if (hasPrompt && task !== undefined)
    throw misuse("This recipe has a prompt, so it takes no task.");
  if (!hasPrompt && task === undefined)
    throw misuse("prompt: this recipe has none, so give it a task.");
  return { task: hasPrompt ? null : await taskFrom(task), recipe };
}

async function runTask(
  chats: Chats,
  { task, recipe }: Job,
  approve: boolean,
  progress: ProgressView,
): Promise<Ending> {
  const { id, model } = await chats.create({
    recipeFiles: recipe?.recipeFiles,
    parameters: recipe?.parameters,
  });
  if (model === null) {
    await chats.remove(id);
    throw new Problem(409, NO_MODEL);
  }
  const answerer = new Answerer({ chats, chatId: id, progress, approve, prompt: terminalPrompt() });
  const interrupted = stopSignal();
  const sent = task === null ? Promise.resolve() : chats.send(id, task);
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
