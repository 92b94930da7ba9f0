import { zipOf } from "@/e2e/support/documents";
import type { ApiInit } from "@/e2e/support/server";
import { times } from "../../support/scenario";

/** A request that is past a limit, or that is once `allowed` like it have been made. */
export interface Refused {
  name: string;
  request: (number: number) => [path: string, init?: ApiInit];
  status: number;
  cause: RegExp;
  allowed?: number;
}

const x = (length: number): string => "x".repeat(length);
const named = <Value>(count: number, value: Value): Record<string, Value> =>
  Object.fromEntries(times(count, (at) => [`n${at}`, value]));
const recipe = (fields: object): string =>
  JSON.stringify({ title: "A", description: "B", prompt: "C", ...fields });
const parameter = (key: string): object => {
  return { key, input_type: "string", requirement: "required", description: key };
};

/** With no stated length, so that the limit must be found by counting. */
function streamed(megabytes: number): ApiInit {
  const chunks = times(megabytes, () => new Uint8Array(1e6).fill(32));
  return { body: new Blob(chunks).stream(), duplex: "half" } as ApiInit;
}

/** `chat` is the path of a chat that does nothing by itself. */
export async function refusedRequests(chat: string, mcpUrl: string): Promise<Refused[]> {
  const once = (
    name: string,
    status: number,
    cause: RegExp,
    path: string,
    init?: ApiInit,
  ): Refused => ({ name, status, cause, request: () => [path, init] });
  const bad = (name: string, cause: RegExp, path: string, body?: ApiInit["body"]): Refused =>
    once(name, 400, cause, path, { body });
  const after = (
    name: string,
    allowed: number,
    status: number,
    request: Refused["request"],
  ): Refused => ({
    name,
    allowed,
    status,
    request,
    cause: new RegExp(allowed.toLocaleString("en-US")),
  });
  const [messages, children] = [`${chat}/messages`, `${chat}/children`];
  const aliases = times(30, (at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`).join("\n");

  return [
    once("A body", 413, /2,000,000/, messages, { body: x(2_000_001) }),
    once("A body of no stated length", 413, /2,000,000/, messages, streamed(20)),
    once("A stranger's body", 413, /16,000/, "/api/auth/sign-in", { body: x(16_001) }),
    bad("A body's nesting", /64 levels/, messages, "[".repeat(900_000) + "]".repeat(900_000)),
    bad("A body of many wrong values", /attachments/, messages, {
      attachments: times(900_000, () => 0),
    }),
    bad("A body of many unknown fields", /n1/, messages, named(150_000, 0)),
    bad("A message", /250,000/, messages, { text: x(250_001) }),
    bad("A task", /250,000/, children, { task: x(250_001) }),
    bad("A title", /200/, "/api/sessions", { title: x(201) }),
    bad("A label", /200/, children, { task: "A", label: x(201) }),
    bad("A message's id", /200/, messages, { text: "A", id: x(201) }),
    bad("A child's key", /200/, children, { task: "A", key: x(201) }),
    bad("A page of messages", /1,?000/, `${messages}?limit=1001`),
    bad("A page of chats", /1,?000/, "/api/sessions?limit=1001"),
    bad("People in a chat", /200/, "/api/sessions", { memberIds: times(201, String) }),
    bad("An answer", /8,000/, `${chat}/asks/any`, { allow: true, text: x(8_001) }),
    bad("A search", /200/, `/api/search?q=${x(201)}`),
    bad("A page of hits", /100/, "/api/search?q=a&limit=101"),
    bad("A schema", /50,000/, children, {
      task: "A",
      schema: { type: "object", title: x(50_000) },
    }),
    bad("A name", /100/, "/api/keys", { name: x(101) }),
    bad("A script", /50,000/, "/api/workflows", { name: "A", script: x(50_001) }),
    bad("A script's args", /250,000/, "/api/workflows", {
      name: "A",
      script: "1",
      args: x(250_001),
    }),
    bad("A path", /1,000/, `${chat}/files/content?path=${x(1_001)}`),
    bad("A path's depth", /64 levels/, `${chat}/files/content?path=${"a/".repeat(65)}`),
    bad("Files in a link", /200/, `${chat}/shares`, { files: times(201, String) }),
    bad("Attachments to a message", /100/, messages, { attachments: times(101, String) }),
    once("An upload", 413, /250 MB/, "/api/uploads?name=a.txt", streamed(251)),
    once("A folder", 413, /100 MB/, "/api/uploads/folder?name=a", streamed(106)),
    once("A zip, unpacked", 413, /100 MB/, "/api/uploads?name=a.zip", {
      body: await zipOf(named(6, new Uint8Array(2e7))),
    }),
    once("A zip's files", 413, /10,000/, "/api/uploads?name=a.zip", {
      body: await zipOf(named(10_001, "a"), { level: 0 }),
    }),
    once("An MCP server's headers", 400, /20/, "/api/tools/mcp/a", {
      method: "PUT",
      body: { url: mcpUrl, headers: named(21, "a") },
    }),
    once("A recipe's file", 413, /200 kB/, "/api/recipes", { body: x(200_001) }),
    bad(
      "A recipe's parameters",
      /32/,
      "/api/recipes",
      recipe({ parameters: times(33, (at) => parameter(`p${at}`)) }),
    ),
    bad("A recipe's lists", /50/, "/api/recipes", recipe({ activities: times(51, String) })),
    bad("A recipe's aliases", /alias/i, "/api/recipes", `a0: &a0 x\n${aliases}`),
    bad("A recipe's nesting", /not valid|nest|deep/, "/api/recipes", "[".repeat(100_000)),
    bad(
      "A template's steps",
      /200,000 steps/,
      "/api/recipes",
      recipe({
        prompt: "{% for a in range(999) %}{% for b in range(999) %}{% endfor %}{% endfor %}",
      }),
    ),
    bad(
      "A template's memory",
      /memory|32 MB/,
      "/api/recipes",
      recipe({ prompt: "{{ ('x' * 9999) * 9999 }}" }),
    ),
    after("Pending messages", 1_000, 429, () => [messages, { body: { text: "A", mode: "quiet" } }]),
    after("Links into a chat", 100, 409, () => [`${chat}/shares`, { body: {} }]),
    after("Open invitations", 1_000, 409, () => ["/api/invites", { body: { role: "member" } }]),
    after("API keys", 50, 409, () => ["/api/keys", { body: { name: "A" } }]),
    after("Saved workflows", 200, 409, (at) => [
      "/api/workflows",
      { body: { name: `W${at}`, script: "1" } },
    ]),
    after("Recipes", 300, 409, (at) => [
      `/api/recipes?name=r${at}.yaml`,
      { body: recipe({ title: `R${at}` }) },
    ]),
    after("Unsent uploads", 1_000, 429, () => ["/api/uploads?name=a.txt", { body: "A" }]),
    // The operator has named one already.
    {
      ...after("MCP servers", 19, 409, (at) => [
        `/api/tools/mcp/s${at}`,
        { method: "PUT", body: { url: mcpUrl } },
      ]),
      cause: /20/,
    },
    after("Open streams", 500, 429, () => [`${chat}/events`]),
  ];
}
