import type { FanOut, Entry } from "./compete";
import { promptFor } from "./script";

interface Call {
  id: string;
  name: string;
  /** As JSON. */
  input: string;
}

export interface Step {
  text: string;
  calls: Call[];
}

/** A conversation with a model that is offered one tool. */
export interface Conversation {
  step(onText: (text: string) => void): Promise<Step>;
  /** Adds a step, and what each of its calls returned. */
  extend(step: Step, answers: string[]): void;
}

/** The fan-out with nothing but a client: it stores nothing, checks nothing and retries nothing. */
export function bareLoop(
  open: (entry: Entry, prompt: string, tool: string) => Conversation,
): FanOut {
  return (entry, onChildText) => {
    const child = ({ input }: Call): Promise<string> => {
      const { task } = JSON.parse(input) as { task: string };
      return converse(open(entry, task, "list_agents"), () => Promise.resolve("[]"), onChildText);
    };
    return converse(open(entry, promptFor(entry.children), "delegate"), child, () => {});
  };
}

async function converse(
  conversation: Conversation,
  answer: (call: Call) => Promise<string>,
  onText: (text: string) => void,
): Promise<string> {
  for (;;) {
    const step = await conversation.step(onText);
    if (step.calls.length === 0) return step.text;
    conversation.extend(step, await Promise.all(step.calls.map(answer)));
  }
}
