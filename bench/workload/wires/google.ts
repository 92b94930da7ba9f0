import { INPUT_TOKENS, OUTPUT_TOKENS, textIn, type Wire } from "../wire";

const frameOf = (parts: object[], finishReason?: string): object => ({
  candidates: [{ content: { role: "model", parts }, finishReason }],
  usageMetadata: { promptTokenCount: INPUT_TOKENS, candidatesTokenCount: OUTPUT_TOKENS },
});

export const google: Wire<{
  contents: { role: string; parts: { functionCall?: { name: string } }[] }[];
  tools?: { functionDeclarations?: { name: string }[] }[];
}> = {
  path: /:streamGenerateContent/,

  read: ({ contents, tools = [] }) => ({
    offered: tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
    called: contents.flatMap(({ parts }) => parts.flatMap((one) => one.functionCall?.name ?? [])),
    text: textIn(contents.filter(({ role }) => role === "user")),
  }),

  write({ calls }) {
    const parts = calls.map(([name, args]) => ({ functionCall: { name, args } }));
    return {
      opening: [],
      chunk: (text) => frameOf([{ text }]),
      closing: [frameOf(parts, "STOP")],
    };
  },
};
