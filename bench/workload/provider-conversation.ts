import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import type { LanguageModelV3, LanguageModelV3Prompt } from "@ai-sdk/provider";
import type { Conversation, Step } from "./bare-loop";
import type { Entry } from "./compete";

type Address = Pick<Entry, "protocol" | "baseUrl">;

function modelFor({ protocol, baseUrl }: Address): LanguageModelV3 {
  const access = { baseURL: baseUrl, apiKey: "mock" };
  if (protocol === "anthropic") return createAnthropic(access)("mock");
  if (protocol === "google") return createGoogleGenerativeAI(access)("mock");
  return createOpenAI(access).responses("mock");
}

let model: LanguageModelV3 | undefined;

/** Through a provider package's `doStream`, and nothing else. */
export function providerConversation(address: Address, task: string, tool: string): Conversation {
  const prompt: LanguageModelV3Prompt = [{ role: "user", content: [{ type: "text", text: task }] }];
  return {
    async step(onText) {
      const { stream } = await (model ??= modelFor(address)).doStream({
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
}
