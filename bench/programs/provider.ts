// The fan-out through a provider package's `doStream`, and nothing else.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import type { LanguageModelV3, LanguageModelV3Prompt } from "@ai-sdk/provider";
import { bareLoop, type Step } from "../workload/bare-loop";
import { compete, type Entry } from "../workload/compete";

function modelFor({ protocol, baseUrl }: Entry): LanguageModelV3 {
  const access = { baseURL: baseUrl, apiKey: "mock" };
  if (protocol === "anthropic") return createAnthropic(access)("mock");
  if (protocol === "google") return createGoogleGenerativeAI(access)("mock");
  return createOpenAI(access).responses("mock");
}

let model: LanguageModelV3 | undefined;

await compete(
  bareLoop((entry, task, tool) => {
    const prompt: LanguageModelV3Prompt = [
      { role: "user", content: [{ type: "text", text: task }] },
    ];
    return {
      async step(onText) {
        const { stream } = await (model ??= modelFor(entry)).doStream({
          prompt,
          tools: [{ type: "function", name: tool, inputSchema: { type: "object" } }],
        });
        const step: Step = { text: "", calls: [] };
        for await (const part of stream) {
          if (part.type === "error") throw part.error;
          if (part.type === "tool-call") {
            step.calls.push({ id: part.toolCallId, name: part.toolName, input: part.input });
          } else if (part.type === "text-delta") {
            step.text += part.delta;
            onText(part.delta);
          }
        }
        return step;
      },
      extend({ text, calls }, answers) {
        const asked = calls.map(({ id, name, input }) => ({
          type: "tool-call" as const,
          toolCallId: id,
          toolName: name,
          input: JSON.parse(input) as unknown,
        }));
        const answered = asked.map(({ toolCallId, toolName }, at) => ({
          type: "tool-result" as const,
          toolCallId,
          toolName,
          output: { type: "text" as const, value: answers[at]! },
        }));
        prompt.push(
          { role: "assistant", content: [{ type: "text", text }, ...asked] },
          { role: "tool", content: answered },
        );
      },
    };
  }),
);
