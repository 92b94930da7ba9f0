import { INPUT_TOKENS, OUTPUT_TOKENS, textIn, type Wire } from "../wire";

export const responses: Wire<{
  input: { role?: string; name?: string }[];
  tools?: { name?: string }[];
}> = {
  path: /\/responses$/,

  read: ({ input, tools = [] }) => ({
    offered: tools.flatMap(({ name }) => name ?? []),
    called: input.flatMap(({ name }) => name ?? []),
    text: textIn(input.filter(({ role, name }) => role !== "assistant" && !name)),
  }),

  write({ calls }, id) {
    const event = (stage: "added" | "done", output_index: number, item: object): object => {
      return { type: `response.output_item.${stage}`, output_index, item };
    };
    const message = { type: "message", id };
    const usage = { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS };
    return {
      opening: [
        { type: "response.created", response: { id, created_at: 1, model: "mock" } },
        event("added", 0, message),
      ],
      chunk: (delta) => ({ type: "response.output_text.delta", item_id: id, delta }),
      closing: [
        event("done", 0, message),
        ...calls.flatMap(([name, args], at) => {
          const call = { type: "function_call", id: `${id}-${at}`, call_id: `${id}-${at}`, name };
          return [
            event("added", at + 1, { ...call, arguments: "" }),
            event("done", at + 1, {
              ...call,
              arguments: JSON.stringify(args),
              status: "completed",
            }),
          ];
        }),
        { type: "response.completed", response: { usage } },
      ],
    };
  },
};
