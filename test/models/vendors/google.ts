import {
  checkName,
  checkSchema,
  demand,
  halves,
  signatureOf,
  USUAL_INPUT,
  type Vendor,
} from "./vendor";

const having = (content: any, field: string): any[] =>
  content?.parts.filter((part: any) => part[field]) ?? [];

const ACCEPTED = /^(signed-|skip_thought_signature_validator$)/;

export const google: Vendor = {
  modelId: "gemini-3.5-flash",
  overloaded: { error: { code: 503, message: "Overloaded", status: "UNAVAILABLE" } },
  keepAlive: ": waiting\n\n",
  overflow: {
    error: {
      code: 400,
      message:
        "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
    },
  },

  check({ url, body }) {
    demand(/^\/v1beta\/models\/[\w.-]+:streamGenerateContent\?alt=sse$/.test(url), "wrong path");
    for (const tool of body.tools ?? []) {
      for (const declared of tool.functionDeclarations ?? [])
        checkSchema(declared.parametersJsonSchema);
    }
    for (const [at, content] of body.contents.entries()) {
      demand(content.parts.length > 0, "contents.parts must not be empty");
      demand(
        content.parts.every(({ text }: any) => text !== ""),
        "empty text parameter",
      );
      const calls = having(content, "functionCall");
      for (const { functionCall } of calls) checkName(functionCall.name);
      if (calls[0]) {
        demand(body.contents[at - 1]?.role === "user", "a function call must follow a user's turn");
        demand(
          ACCEPTED.test(calls[0].thoughtSignature),
          "Function call is missing a thought_signature",
        );
      }
      const asked = having(body.contents[at - 1], "functionCall").map(
        (part) => part.functionCall.name,
      );
      const answered = having(content, "functionResponse").map(
        (part) => part.functionResponse.name,
      );
      demand(asked.join() === answered.join(), "function responses must match the calls, in order");
    }
    demand(body.contents.at(-1).role === "user", "the request must end with a user's turn");
  },

  frames({ reasoning, text, calls = [], found, finish, input = USUAL_INPUT }) {
    const parts: any[] = [
      ...(text ? halves(text).map((half) => ({ text: half })) : []),
      ...calls.map(([name, args]) => ({ functionCall: { name, args } })),
    ];
    const signed = parts.find((part) => part.functionCall) ?? parts.at(-1);
    if (signed) signed.thoughtSignature = signatureOf(reasoning ?? "");
    if (found) {
      const search = { toolType: "GOOGLE_SEARCH_WEB", id: "s0" };
      parts.unshift(
        { toolCall: { ...search, args: { queries: ["q"] } } },
        { toolResponse: { ...search, response: {} } },
      );
    }
    if (reasoning)
      parts.unshift(...halves(reasoning).map((half) => ({ text: half, thought: true })));
    const finishReason = finish ? { length: "MAX_TOKENS", refusal: "SAFETY" }[finish] : "STOP";
    const groundingMetadata = found && {
      groundingChunks: [
        { web: { uri: found, title: "A [page]" } },
        { web: { uri: "https://example.org/" } },
      ],
    };
    const usageMetadata = {
      promptTokenCount: input.total,
      cachedContentTokenCount: input.read,
      candidatesTokenCount: 70,
      thoughtsTokenCount: 30,
    };
    return [
      ...parts.map((part) => ({ candidates: [{ content: { role: "model", parts: [part] } }] })),
      { candidates: [{ finishReason, groundingMetadata }], usageMetadata },
    ];
  },
};
