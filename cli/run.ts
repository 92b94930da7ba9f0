import { basename } from "node:path";
import { missingRecipeWarning } from "@/lib/domain/recipes";
import type { Session } from "@/lib/domain/session";
import type { Settings } from "@/lib/platform/node/settings";
import { oneLine, printable, printableJson } from "@/lib/util/printable";
import { Problem } from "@/lib/util/problem";
import { AskResponder } from "./ask-responder";
import type { ChatBackend } from "./chat-backend";
import { EXIT } from "./exit-codes";
import { followUntilIdle } from "./follow";
import { usageError } from "./help";
import { openBackend } from "./open-backend";
import { finalAnswerOf, finalResultOf, loadTreeOutput } from "./output";
import type { CliProgram } from "./program";
import { createProgressView, type ProgressView } from "./progress";
import { loadRecipeRun, type RecipeRun } from "./recipe";
import { waitForStopSignal, unlessSignalledAgain, type StopSignal } from "./signals";
import { readTask } from "./task";
import { openTerminalPrompt } from "./terminal-prompt";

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
interface RunInput {
  task: string | null;
  recipe?: RecipeRun;
}

interface RunResult {
  chat: Session;
  signal: StopSignal | null;
}

/** Runs one task in a new chat, and returns the exit code. */
export async function run(
  command: RunCommand,
  settings: Settings,
  { root }: CliProgram,
): Promise<number> {
  const job = await loadRunInput(command, root);
  const progress = createProgressView(process.stderr);
  const backend = await openBackend(settings, root, (text) => progress.note(text));
  try {
    for (const file of job.recipe?.recipeFiles ?? []) {
      // Its sub-recipes travel with it, so the library need not have them.
      const { warnings, missing } = await backend.check(file);
      const needless = new Set(missing.map(missingRecipeWarning));
      for (const warning of warnings.filter((one) => !needless.has(one))) {
        progress.note(oneLine(`${basename(file.name)}: ${warning}`));
      }
    }
    const ending = await runTask(backend, job, command.approve, progress).finally(() =>
      progress.end(),
    );
    const { code, why } = exitStatusOf(ending);
    const said = code === EXIT.done ? await backend.messages(ending.chat.id) : null;
    const answer = said && finalAnswerOf(said);
    const result = said && finalResultOf(said);
    if (command.json)
      console.log(printableJson(await loadTreeOutput(backend, ending.chat, { answer, result })));
    else if (result !== null) console.log(printableJson(result));
    else if (answer !== null) console.log(printable(answer));
    if (why !== null) console.error(`skein: ${printable(why)}`);
    return code;
  } finally {
    await backend.close();
  }
}

async function loadRunInput(
  { task, recipe: path, params }: RunCommand,
  root: string,
): Promise<RunInput> {
  if (path === undefined) return { task: await readTask(task) };
  const recipe = await loadRecipeRun(path, params, root);
  const hasPrompt = recipe.definition.prompt.trim() !== "";
  if (hasPrompt && task !== undefined)
    throw usageError("This recipe has a prompt, so it takes no task.");
  if (!hasPrompt && task === undefined)
    throw usageError("prompt: this recipe has none, so give it a task.");
  return { task: hasPrompt ? null : await readTask(task), recipe };
}

async function runTask(
  backend: ChatBackend,
  { task, recipe }: RunInput,
  approve: boolean,
  progress: ProgressView,
): Promise<RunResult> {
  const { id, model } = await backend.create({
    recipeFiles: recipe?.recipeFiles,
    parameters: recipe?.parameters,
  });
  if (model === null) {
    await backend.remove(id);
    throw new Problem(409, NO_MODEL);
  }
  const responder = new AskResponder({
    chats: backend,
    chatId: id,
    progress,
    approve,
    prompt: openTerminalPrompt(),
  });
  const interrupted = waitForStopSignal();
  const sent = task === null ? Promise.resolve() : backend.send(id, task);
  const finished = sent.then(() => {
    const link = backend.linkTo(id);
    if (link) progress.note(`Follow it at ${link}`);
    return followUntilIdle(backend, id, progress, (open) => responder.update(open));
  });
  const first = await Promise.race([finished, interrupted, responder.failed]).finally(() =>
    responder.end(),
  );
  if (typeof first === "object") return { chat: first, signal: null };

  progress.note("Cancelling…");
  const cancelled = sent.then(() => backend.stopAll(id)).then(() => finished);
  const chat = await unlessSignalledAgain(
    cancelled,
    "Left before cancelling. The task may still go on.",
  );
  return { chat, signal: first };
}

function exitStatusOf({ chat, signal }: RunResult): { code: number; why: string | null } {
  if (signal) return { code: EXIT[signal], why: "Cancelled." };
  if (chat.error !== null) return { code: EXIT.failed, why: chat.error };
  if (chat.pause) return { code: EXIT.paused, why: chat.pause.message };
  return { code: EXIT.done, why: null };
}
