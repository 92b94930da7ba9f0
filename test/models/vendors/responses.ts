import {
  checkName,
  checkSchema,
  demand,
  halves,
  signatureOf,
  USUAL_INPUT,
  type Vendor,
} from "./vendor";

export const responses: Vendor = {
  modelId: "gpt-5",
  overloaded: {
    type: "response.failed",
    sequence_number: 9,
    response: {
      instructions: "invalid_request",
      error: { code: "server_error", message: "Overloaded" },
    },
  },
  keepAlive: 'data: {"type":"keepalive"}\n\n',
  overflow: {
    error: {
      message: "Your input exceeds the context window of this model.",
      code: "context_length_exceeded",
    },
  },

  check({ url, body }) {
    demand(url === "/v1/responses", "wrong path");
    demand(body.store === false, "this account stores nothing");
    for (const tool of body.tools ?? []) {
      if (tool.type !== "function") continue;
      demand(tool.strict === false, "strict tools must require every property");
      checkSchema(tool.parameters);
    }
    const seen = new Set<string>();
    const open = new Set<string>();
    for (const [at, item] of body.input.entries()) {
      demand(item.type !== "item_reference", "Items are not persisted when `store` is false");
      if (item.role === "user") demand(open.size === 0, "No tool output found for function call");
      if (item.type === "reasoning") {
        const words = item.summary.map(({ text }: any) => text).join("");
        demand(
          item.encrypted_content === signatureOf(words),
          "The encrypted content could not be verified",
        );
        demand(
          body.input[at + 1]?.role !== "user",
          "Item of type 'reasoning' lacks its following item",
        );
      } else if (item.type === "function_call") {
        demand(!seen.has(item.call_id), "Duplicate call id");
        checkName(item.name);
        JSON.parse(item.arguments);
        seen.add(item.call_id);
        open.add(item.call_id);
      } else if (item.type === "function_call_output") {
        demand(open.delete(item.call_id), "No tool call found for function call output");
      }
    }
    demand(open.size === 0, "No tool output found for function call");
  },

  frames({ reasoning, text, calls = [], found, finish, input = USUAL_INPUT }) {
    const items: [start: any, events: object[], end: object][] = [];
    if (reasoning) {
      const part = { summary_index: 0 };
      const deltas = halves(reasoning).map((delta) => ({
        type: "response.reasoning_summary_text.delta",
        ...part,
        delta,
      }));
      const events = [
        { type: "response.reasoning_summary_part.added", ...part },
        ...deltas,
        { type: "response.reasoning_summary_part.done", ...part },
      ];
      items.push([
        { type: "reasoning", id: "rs_0" },
        events,
        { encrypted_content: signatureOf(reasoning) },
      ]);
    }
    if (found)
      items.push([
        { type: "web_search_call", id: "ws_0", status: "completed" },
        [],
        { action: { type: "search", query: "q" } },
      ]);
    if (text) {
      const deltas = halves(found ? `${text} (${found})` : text).map((delta) => ({
        type: "response.output_text.delta",
        delta,
      }));
      items.push([{ type: "message", id: "msg_0" }, deltas, {}]);
    }
    for (const [at, [name, args]] of calls.entries()) {
      const json = JSON.stringify(args);
      const deltas = halves(json).map((delta) => ({
        type: "response.function_call_arguments.delta",
        delta,
      }));
      const call = {
        type: "function_call",
        id: `fc_${at}`,
        call_id: `call_${at}`,
        name,
        arguments: "",
      };
      items.push([call, deltas, { arguments: json, status: "completed" }]);
    }
    const usage = {
      input_tokens: input.total,
      input_tokens_details: { cached_tokens: input.read, cache_write_tokens: input.written },
      output_tokens: 100,
      output_tokens_details: { reasoning_tokens: 30 },
    };
    const reason = finish && (finish === "length" ? "max_output_tokens" : "content_filter");
    return [
      { type: "response.created", response: { id: "resp", created_at: 0, model: "gpt-5" } },
      ...items.flatMap(([item, events, end], output_index) => [
        { type: "response.output_item.added", output_index, item },
        ...events.map((event) => ({ ...event, output_index, item_id: item.id })),
        { type: "response.output_item.done", output_index, item: { ...item, ...end } },
      ]),
      {
        type: reason ? "response.incomplete" : "response.completed",
        response: { usage, incomplete_details: reason && { reason } },
      },
    ];
  },
};
