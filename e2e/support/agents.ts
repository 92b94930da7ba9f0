// Pieces from which a test writes what the scripted model says.
import type { Reply, Script, ScriptedRequest } from "./model";

/** Delegates one child for each label. `byAgent` knows a child by the task that this gives it. */
export const delegate = (
  ...labels: (string | { label: string; [argument: string]: unknown })[]
) => ({
  calls: labels.map((entry): [string, unknown] => {
    const options = typeof entry === "string" ? { label: entry } : entry;
    return ["delegate", { task: `Your job: ${options.label}.`, ...options }];
  }),
});

export const finish = (result: string | object) => ({
  calls: [["final_output", typeof result === "string" ? { summary: result } : result]] as [
    string,
    unknown,
  ][],
});

/** One script for each child by its label, `child` for any other, and `chat` for the chat's agent. */
export function byAgent(scripts: Record<string, Script>): Script {
  return (request) => {
    const label = request.userTexts
      .map((text) => /^Your job: (.+?)\./m.exec(text)?.[1])
      .findLast(Boolean);
    return (label ? (scripts[label] ?? scripts.child) : scripts.chat)!(request);
  };
}

/** An agent that opens with `first`, then answers people and reports and is otherwise silent. */
export function opensWith(first: Reply) {
  return ({ called, last, lastUser, notices }: ScriptedRequest): Reply => {
    if (called.length === 0) return first;
    if (last.role === "tool") return "";
    return notices.includes(lastUser)
      ? `Reports read: ${notices.length}.`
      : `You said: ${lastUser}`;
  };
}

/** Streams `start`, waits at the gate, then ends with `end`. */
export function heldAt(held: { pass(): Promise<void> }, start: string, end: string | object) {
  return async function* () {
    yield start;
    await held.pass();
    yield end;
  };
}

/** A chat that delegates one child, "Survey", which says "Looking" and waits at the gate. */
export function oneSurvey(held: { pass(): Promise<void> }) {
  return byAgent({
    chat: opensWith(delegate("Survey")),
    Survey: heldAt(held, "Looking", finish("Found it.")),
  });
}
