import type { IncomingMessage } from "node:http";

export interface WireMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: string | null;
  reasoning_content?: string;
  tool_call_id?: string;
  tool_calls?: {
    id: string;
    type: "function";
    function: { name: string; arguments: string };
    extra_content?: unknown;
  }[];
}

export interface WireRequest {
  model: string;
  messages: WireMessage[];
  tools?: { function: { name: string; description: string; parameters: unknown } }[];
  [field: string]: unknown;
}

/** A message with images has a list of parts. */
function textOf({ content }: { content: string | { text?: string }[] | null }) {
  return Array.isArray(content)
    ? content.flatMap(({ text }) => text ?? []).join("\n")
    : (content ?? "");
}

export const isFacts = (text: unknown) => String(text).startsWith("<skein_context>");

/** One request, with the answers to the questions that scripts ask of it. */
export type ScriptedRequest = ReturnType<typeof describeRequest>;

export function describeRequest(incoming: IncomingMessage, raw: string, closed: Promise<void>) {
  const body = JSON.parse(raw) as WireRequest;
  const textsOf = (role: WireMessage["role"]) =>
    body.messages.filter((message) => message.role === role).map(textOf);
  const userTexts = textsOf("user").filter((text) => !isFacts(text));
  return {
    url: incoming.url,
    headers: incoming.headers,
    /** The body as it was sent. */
    raw,
    body,
    model: body.model,
    messages: body.messages,
    last: body.messages.at(-1)!,
    system: textsOf("system").join("\n"),
    /** The hidden rows that tell the date, the person and the settings. */
    facts: textsOf("user").filter(isFacts),
    /** Notices are user-role messages too. Facts are left out. */
    userTexts,
    firstUser: userTexts[0] ?? "",
    lastUser: userTexts.at(-1) ?? "",
    notices: userTexts.filter((text) => text.startsWith("<agent_notice")),
    toolAnswers: textsOf("tool"),
    /** The names of the tools that the model has called so far, in order. */
    called: body.messages.flatMap(({ tool_calls = [] }) => tool_calls.map((c) => c.function.name)),
    /** The names of the tools on offer. */
    tools: (body.tools ?? []).map((tool) => tool.function.name),
    /** Resolves when the reply has ended or the client has hung up. */
    closed,
  };
}

/** Throws what a strict endpoint would refuse. */
export function checkRequest({ messages, tools }: WireRequest) {
  if (tools?.length === 0) throw new Error("`tools` must not be empty");
  const seen = new Set<string>();
  const unanswered = new Set<string>();
  const checkAnswered = () => {
    if (unanswered.size > 0) throw new Error(`unanswered tool call: ${[...unanswered].join(", ")}`);
  };

  for (const { role, content, tool_calls, tool_call_id = "" } of messages) {
    if (role !== "tool") checkAnswered();
    else if (!unanswered.delete(tool_call_id)) throw new Error(`unknown tool call ${tool_call_id}`);
    if (
      typeof content !== "string" &&
      !(role === "user" && Array.isArray(content)) &&
      !tool_calls?.length
    ) {
      throw new Error(`a ${role} message has no content`);
    }
    for (const call of tool_calls ?? []) {
      if (seen.has(call.id)) throw new Error(`repeated tool call id ${call.id}`);
      JSON.parse(call.function.arguments);
      seen.add(call.id);
      unanswered.add(call.id);
    }
  }
  checkAnswered();
}
