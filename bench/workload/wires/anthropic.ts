import { INPUT_TOKENS, OUTPUT_TOKENS, textIn, type Wire } from "../wire";

export const anthropic: Wire<{
  messages: { role: string; content: { name?: string }[] }[];
  tools?: { name: string }[];
}> = {
  path: /\/messages$/,

  read: ({ messages, tools = [] }) => ({
    offered: tools.map(({ name }) => name),
    called: messages.flatMap(({ content }) => content.flatMap(({ name }) => name ?? [])),
    text: textIn(messages.filter(({ role }) => role === "user")),
  }),

  write({ calls }, id) {
    const start = (index: number, content_block: object): object => {
      return { type: "content_block_start", index, content_block };
    };
    const add = (index: number, delta: object): object => {
      return { type: "content_block_delta", index, delta };
    };
    const stop = (index: number): object => ({ type: "content_block_stop", index });
    const message = { id, role: "assistant", usage: { input_tokens: INPUT_TOKENS } };
    return {
      opening: [{ type: "message_start", message }, start(0, { type: "text", text: "" })],
      chunk: (text) => add(0, { type: "text_delta", text }),
      closing: [
        stop(0),
        ...calls.flatMap(([name, args], at) => [
          start(at + 1, { type: "tool_use", id: `${id}-${at}`, name, input: {} }),
          add(at + 1, { type: "input_json_delta", partial_json: JSON.stringify(args) }),
          stop(at + 1),
        ]),
        {
          type: "message_delta",
          delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" },
          usage: { output_tokens: OUTPUT_TOKENS },
        },
        { type: "message_stop" },
      ],
    };
  },
};
