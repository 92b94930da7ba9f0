import type { Ask } from "@/lib/domain/asks";
import { oneLine } from "@/lib/domain/printable";
import { isProblem } from "@/lib/domain/problem";
import type { NewAnswer } from "@/lib/domain/requests";
import { asTitle } from "@/lib/domain/text";
import { answerIn, wordingOf } from "./ask-dialogue";
import type { Chats } from "./chats";
import type { ProgressView } from "./progress";
import type { Prompt } from "./terminal-prompt";

const MAX_NOTED_CHARS = 200;
const UNATTENDED = "This is an unattended run, with nobody to ask.";

interface AnswererParts {
  chats: Chats;
  chatId: string;
  progress: ProgressView;
  /** Null without a terminal. */
  prompt: Prompt | null;
  approve: boolean;
}

/** Answers a run's approvals and questions one at a time, by prompting or automatically. */
export class Answerer {
  /** Rejects if an answer could not be given, since the run would then wait for ever. */
  readonly failed: Promise<never>;
  private fail!: (error: unknown) => void;
  private open: Ask[] = [];
  private readonly taken = new Set<string>();
  private hasEnded = false;
  private current: { id: string; withdrawn: AbortController; done: Promise<void> } | undefined;

  constructor(private readonly parts: AnswererParts) {
    this.failed = new Promise((_, reject) => (this.fail = reject));
  }

  /** Takes the asks that are open now. A prompt for one answered elsewhere is cancelled. */
  follow(open: Ask[]): void {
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
      this.follow(this.open);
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
    const { chats, chatId, progress, prompt, approve } = this.parts;
    const isApproved = approve && ask.kind === "approval";
    const asksPerson = prompt && !isApproved;
    const answer: NewAnswer | null = asksPerson
      ? await progress.aside(() => fromPerson(ask, prompt, withdrawn))
      : { allow: isApproved, reach: "once", text: isApproved ? undefined : UNATTENDED };
    if (!answer) return progress.note("That no longer needs an answer.");
    try {
      await chats.answer(chatId, ask.id, answer);
      if (!asksPerson) progress.note(noteOn(ask, isApproved));
    } catch (error) {
      // Someone else was first, or its agent was stopped.
      if (!isProblem(error) || error.status !== 409) throw error;
      progress.note(error.message);
    }
  }
}

async function fromPerson(
  ask: Ask,
  prompt: Prompt,
  withdrawn: AbortSignal,
): Promise<NewAnswer | null> {
  for (let text = wordingOf(ask); ; text = "That is not one of the answers. Try again.") {
    const line = await prompt(text, withdrawn);
    if (withdrawn.aborted) return null;
    const answer = answerIn(line ?? "", ask);
    if (answer) return answer;
  }
}

function noteOn({ kind, asker, title, detail }: Ask, isApproved: boolean): string {
  const asked = asTitle(detail ? `${title}: ${detail}` : title, MAX_NOTED_CHARS);
  const what = oneLine(`${asker.name}: ${asked}`);
  if (isApproved) return `[approved] ${what}`;
  return kind === "question"
    ? `[declined] ${what} (There is no terminal to ask on.)`
    : `[denied] ${what} (There is no terminal to ask on. --approve allows it.)`;
}
