import type { Ask } from "@/lib/domain/asks";
import type { NewAnswer } from "@/lib/domain/requests";
import { oneLine } from "@/lib/util/printable";
import { isProblem } from "@/lib/util/problem";
import { asTitle } from "@/lib/util/text";
import { parseAnswer, formatAsk } from "./ask-dialogue";
import type { ChatBackend } from "./chat-backend";
import type { ProgressView } from "./progress";
import type { TerminalPrompt } from "./terminal-prompt";

const MAX_NOTED_CHARS = 200;
const UNATTENDED = "This is an unattended run, with nobody to ask.";

interface AskResponderDeps {
  chats: ChatBackend;
  chatId: string;
  progress: ProgressView;
  /** Null without a terminal. */
  prompt: TerminalPrompt | null;
  approve: boolean;
}

/** Answers a run's approvals and questions one at a time, by prompting or automatically. */
export class AskResponder {
  /** Rejects if an answer could not be given, since the run would then wait for ever. */
  readonly failed: Promise<never>;
  private fail!: (error: unknown) => void;
  private open: Ask[] = [];
  private readonly taken = new Set<string>();
  private hasEnded = false;
  private current: { id: string; withdrawn: AbortController; done: Promise<void> } | undefined;

  constructor(private readonly deps: AskResponderDeps) {
    this.failed = new Promise((_, reject) => (this.fail = reject));
  }

  /** Takes the asks that are open now. A prompt for one answered elsewhere is cancelled. */
  update(open: Ask[]): void {
    this.open = open;
    const { current } = this;
    if (current) {
      if (!open.some(({ id }) => id === current.id)) current.withdrawn.abort();
      return;
    }
    const ask = open.find(({ id }) => !this.taken.has(id));
    if (!ask || this.hasEnded) return;
    this.taken.add(ask.id);
    const withdrawn = new AbortController();
    const done = this.answer(ask, withdrawn.signal).then(() => {
      this.current = undefined;
      this.update(this.open);
    }, this.fail);
    this.current = { id: ask.id, withdrawn, done };
  }

  /** Gives the terminal back, and answers nothing more. */
  async end(): Promise<void> {
    this.hasEnded = true;
    this.current?.withdrawn.abort();
    await this.current?.done;
  }

  private async answer(ask: Ask, withdrawn: AbortSignal): Promise<void> {
    const { chats: backend, chatId, progress, prompt, approve } = this.deps;
    const isApproved = approve && ask.kind === "approval";
    const asksPerson = prompt && !isApproved;
    const answer: NewAnswer | null = asksPerson
      ? await progress.suspendDuring(() => promptForAnswer(ask, prompt, withdrawn))
      : { allow: isApproved, reach: "once", text: isApproved ? undefined : UNATTENDED };
    if (!answer) return progress.note("That no longer needs an answer.");
    try {
      await backend.answer(chatId, ask.id, answer);
      if (!asksPerson) progress.note(describeAutoAnswer(ask, isApproved));
    } catch (error) {
      // Someone else was first, or its agent was stopped.
      if (!isProblem(error) || error.status !== 409) throw error;
      progress.note(error.message);
    }
  }
}

async function promptForAnswer(
  ask: Ask,
  prompt: TerminalPrompt,
  withdrawn: AbortSignal,
): Promise<NewAnswer | null> {
  for (let text = formatAsk(ask); ; text = "That is not one of the answers. Try again.") {
    const line = await prompt(text, withdrawn);
    if (withdrawn.aborted) return null;
    const answer = parseAnswer(line ?? "", ask);
    if (answer) return answer;
  }
}

function describeAutoAnswer({ kind, asker, title, detail }: Ask, isApproved: boolean): string {
  const asked = asTitle(detail ? `${title}: ${detail}` : title, MAX_NOTED_CHARS);
  const what = oneLine(`${asker.name}: ${asked}`);
  if (isApproved) return `[approved] ${what}`;
  return kind === "question"
    ? `[declined] ${what} (There is no terminal to ask on.)`
    : `[denied] ${what} (There is no terminal to ask on. --approve allows it.)`;
}
