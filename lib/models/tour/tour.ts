import { textOf } from "@/lib/domain/message";
import { FACTS_TAG } from "@/lib/domain/quoting";
import { sleep, type Clock } from "@/lib/util/clock";
import { ModelError, type ModelReply, type ModelRequest, type ModelStreamListener } from "../model";
import { nextChildStep } from "./child";
import { nextParentStep } from "./parent";
import { TASKS } from "./script";

const MS_PER_WORD = 25;

/** The scripted model. It decides from the request alone, so a restart changes nothing. */
export async function callTour(
  clock: Clock,
  request: ModelRequest,
  listener: ModelStreamListener,
  signal: AbortSignal,
): Promise<ModelReply> {
  const messages = request.messages.filter(
    ({ parts }) => !textOf(parts).startsWith(`<${FACTS_TAG}>`),
  );
  const firstText = textOf(messages[0]?.parts ?? []);
  const task = TASKS.find((one) => firstText.includes(one.task));
  const step = task ? nextChildStep(task, { ...request, messages }) : nextParentStep(messages);
  const { text, durationMs, calls = [], failure } = step;

  const words = text.match(/\S+\s*/g) ?? [];
  for (const word of words) {
    await sleep(clock, durationMs ? durationMs / words.length : MS_PER_WORD, signal);
    signal.throwIfAborted();
    listener("text", word);
  }
  if (failure) throw new ModelError(failure);
  return {
    text,
    reasoning: "",
    calls: calls.map(([name, args]) => ({ name, arguments: JSON.stringify(args) })),
    finish: "stop",
    usage: { inputTokens: 0, outputTokens: 0 },
  };
}
