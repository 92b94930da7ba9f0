import { checkRequest } from "@/e2e/support/model-request";
import {
  checkName,
  checkSchema,
  demand,
  halves,
  signatureOf,
  USUAL_INPUT,
  type Vendor,
} from "./vendor";

/** In OpenRouter's dialect, which signs reasoning. */
export const chatCompletions: Vendor = {
  modelId: "vendor/model",
  overloaded: { error: { type: "server_error", message: "Overloaded" } },
  keepAlive: ": waiting\n\n",
  overflow: { error: { message: "This model's maximum context length is 8192 tokens." } },

  check({ url, body }) {
    demand(url === "/v1/chat/completions", "wrong path");
    const messages = body.messages.map((message: any) => {
      if (!Array.isArray(message.content)) return message;
      const isText = message.content.every(({ type }: any) => type === "text");
      demand(isText || message.role === "user", "only a user's message may have images");
      return { ...message, content: "" };
    });
    checkRequest({ ...body, messages });
    for (const tool of body.tools ?? []) checkSchema(tool.function.parameters);
    for (const { reasoning_details = [], tool_calls = [] } of messages) {
      for (const call of tool_calls) checkName(call.function.name);
      for (const { text, signature } of reasoning_details) {
        demand(signature === signatureOf(text), "Invalid signature");
      }
    }
  },

  frames({ reasoning, text, calls = [], finish, input = USUAL_INPUT }) {
    const detail = (fields: object) => ({
      reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }],
    });
    const deltas = [
      ...(reasoning
        ? [
            ...halves(reasoning).map((half) => ({ reasoning: half, ...detail({ text: half }) })),
            detail({ signature: signatureOf(reasoning) }),
          ]
        : []),
      ...(text ? halves(text).map((content) => ({ content })) : []),
      ...calls.flatMap(([name, args], index) =>
        halves(JSON.stringify(args)).map((half, at) => ({
          tool_calls: [
            {
              index,
              id: `call_${index}`,
              function: { name: at ? undefined : name, arguments: half },
            },
          ],
        })),
      ),
    ];
    const usage = {
      prompt_tokens: input.total,
      prompt_tokens_details: { cached_tokens: input.read, cache_write_tokens: input.written },
      completion_tokens: 100,
      completion_tokens_details: { reasoning_tokens: 30 },
    };
    return [
      ...deltas.map((delta) => ({ choices: [{ delta }] })),
      { choices: [{ delta: {}, finish_reason: finish ?? "stop" }], usage },
      "[DONE]",
    ];
  },
};
