import { INPUT_TOKENS, OUTPUT_TOKENS, textIn, type Wire } from "../wire";

type Named = { function: { name: string } };

export const chatCompletions: Wire<{
  messages: { role: string; tool_calls?: Named[] }[];
  tools?: Named[];
}> = {
  path: /\/chat\/completions$/,

  read: ({ messages, tools = [] }) => ({
    offered: tools.map((tool) => tool.function.name),
    called: messages.flatMap((one) => one.tool_calls ?? []).map((call) => call.function.name),
    text: textIn(messages.filter(({ role }) => role !== "assistant")),
  }),

  write({ calls }, id) {
    const head = { id, object: "chat.completion.chunk", created: 1, model: "mock" };
    const frame = (delta: object, finish_reason: string | null = null): object => ({
      ...head,
      choices: [{ index: 0, delta, finish_reason }],
    });
    const usage = {
      prompt_tokens: INPUT_TOKENS,
      completion_tokens: OUTPUT_TOKENS,
      total_tokens: INPUT_TOKENS + OUTPUT_TOKENS,
    };
    return {
      opening: [frame({ role: "assistant", content: "" })],
      chunk: (content) => frame({ content }),
      closing: [
        ...calls.map(([name, args], index) => {
          const call = { name, arguments: JSON.stringify(args) };
          // A contender may send ids back, so a long one would count against its tokens.
          const named = {
            index,
            id: `call_${id.slice(-9)}_${index}`,
            type: "function",
            function: call,
          };
          return frame({ tool_calls: [named] });
        }),
        frame({}, calls.length > 0 ? "tool_calls" : "stop"),
        { ...head, choices: [], usage },
        "[DONE]",
      ],
    };
  },
};
