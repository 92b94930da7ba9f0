import {
  checkName,
  checkSchema,
  demand,
  halves,
  signatureOf,
  USUAL_INPUT,
  type Vendor,
} from "./vendor";

const ofType = (message: any, type: string): any[] =>
  message?.content.filter((block: any) => block.type === type) ?? [];

export const anthropic: Vendor = {
  modelId: "claude-sonnet-4-5",
  overloaded: { type: "error", error: { type: "overloaded_error", message: "Overloaded" } },
  keepAlive: 'event: ping\ndata: {"type":"ping"}\n\n',
  overflow: {
    type: "error",
    error: {
      type: "invalid_request_error",
      message: "prompt is too long: 210000 tokens > 200000 maximum",
    },
  },

  check({ url, headers, body, raw }) {
    demand(url === "/v1/messages" && headers["anthropic-version"], "wrong path or version");
    demand(body.max_tokens > (body.thinking?.budget_tokens ?? 0), "max_tokens is too small");
    demand(raw.split('"cache_control"').length <= 5, "more than 4 blocks with cache_control");
    const names = (body.tools ?? []).map((tool: any) => tool.name);
    demand(new Set(names).size === names.length, "Tool names must be unique");
    for (const tool of body.tools ?? []) if (!tool.type) checkSchema(tool.input_schema);

    const ids = new Set<string>();
    for (const [at, message] of body.messages.entries()) {
      demand(message.role === (at % 2 ? "assistant" : "user"), "roles do not take turns");
      demand(message.content.length > 0, "all messages must have non-empty content");
      for (const { text } of ofType(message, "text"))
        demand(text.trim(), "text blocks must be non-empty");
      for (const { thinking, signature } of ofType(message, "thinking")) {
        demand(signature === signatureOf(thinking), "Invalid `signature` in `thinking` block");
      }
      for (const { id, name, input } of ofType(message, "tool_use")) {
        demand(/^[\w-]+$/.test(id) && !ids.has(id), "`tool_use` ids must be unique");
        demand(input?.constructor === Object, "Input should be a valid dictionary");
        checkName(name);
        ids.add(id);
      }
      const asked = ofType(body.messages[at - 1], "tool_use").map(({ id }) => id);
      const opening = message.content.slice(0, asked.length).map((block: any) => block.tool_use_id);
      const results = ofType(message, "tool_result");
      demand(
        asked.every((id) => opening.includes(id)),
        "`tool_result` blocks must come first",
      );
      demand(results.length === asked.length, "unexpected `tool_use_id`");
      demand(
        results.every(({ content }) => content),
        "a `tool_result` is empty",
      );
    }
    demand(body.messages.length % 2, "the conversation must end with a user message");
    const last = body.messages.at(-2);
    if (body.thinking?.type === "enabled" && ofType(last, "tool_use").length > 0) {
      demand(last.content[0].type === "thinking", "Expected `thinking`, but found `tool_use`");
    }
  },

  frames({ reasoning, text, calls = [], found, finish, input = USUAL_INPUT }) {
    const blocks: [start: object, deltas: object[]][] = [];
    const json = (args: object) =>
      halves(JSON.stringify(args)).map((partial_json) => ({
        type: "input_json_delta",
        partial_json,
      }));
    if (reasoning) {
      const thoughts = halves(reasoning).map((thinking) => ({ type: "thinking_delta", thinking }));
      const signed = { type: "signature_delta", signature: signatureOf(reasoning) };
      blocks.push([{ type: "thinking", thinking: "" }, [...thoughts, signed]]);
      blocks.push([{ type: "redacted_thinking", data: "redacted" }, []]);
    }
    if (found) {
      const hit = {
        type: "web_search_result",
        url: found,
        title: "A [page]",
        encrypted_content: "sealed",
      };
      blocks.push([
        { type: "server_tool_use", id: "srvtoolu_0", name: "web_search", input: {} },
        json({ query: "q" }),
      ]);
      blocks.push([
        { type: "web_search_tool_result", tool_use_id: "srvtoolu_0", content: [hit] },
        [],
      ]);
    }
    if (text)
      blocks.push([
        { type: "text", text: "" },
        halves(text).map((half) => ({ type: "text_delta", text: half })),
      ]);
    for (const [at, [name, args]] of calls.entries()) {
      blocks.push([{ type: "tool_use", id: `toolu_${at}`, name, input: {} }, json(args)]);
    }
    const stop_reason =
      finish === "length" ? "max_tokens" : (finish ?? (calls[0] ? "tool_use" : "end_turn"));
    const usage = {
      input_tokens: input.total - input.read - input.written,
      cache_read_input_tokens: input.read,
      cache_creation_input_tokens: input.written,
      output_tokens: 1,
    };
    return [
      { type: "message_start", message: { id: "msg", role: "assistant", usage } },
      ...blocks.flatMap(([content_block, deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      {
        type: "message_delta",
        delta: { stop_reason },
        usage: { output_tokens: 100, output_tokens_details: { thinking_tokens: 30 } },
      },
      { type: "message_stop" },
    ];
  },
};
