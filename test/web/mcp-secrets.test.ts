import { expect, test } from "vitest";
import { toToolAnswer } from "@/lib/tools/mcp/answer";
import type { McpServerSpec } from "@/lib/tools/mcp/server-spec";
import { buildToolList } from "@/lib/tools/mcp/tool-list";

const specWith = (values: Record<string, string>): McpServerSpec => ({
  name: "tracker",
  source: "operator",
  transport: "stdio",
  target: '["tracker", "--project-key", "DESK"]',
  values,
  trusted: false,
  createTransport: () => Promise.reject(new Error("Never started")),
});

/** What the model reads if the server says this in an answer, and in an error. */
const shown = (text: string, values: Record<string, string>) =>
  [false, true].map(
    (isError) =>
      toToolAnswer({ content: [{ type: "text", text }], isError }, specWith(values)).text,
  );

test.each([
  ["TRACKER_PROJECT_KEY", "SHOP", "SHOP-17 and DESK-2"],
  ["jiraProjectKey", "MARKETING", "MARKETING-17"],
  ["X-Max-Tokens", "4096", "14096 or 4096"],
  ["GIT_AUTHOR_NAME", "Margaret", "By Margaret"],
  ["AUTH_ENABLED", "true", '{"open": true}'],
  ["AUTH_MODE", "basic", "A basic plan"],
  ["TOKEN_FILE", "/srv/token.json", "Read /srv/token.json"],
  ["KEYCLOAK_REALM", "master", "The master branch"],
  ["AUTH_USER", "admin", "Ask an admin"],
  ["OAUTH_SCOPE", "read", "Please read it"],
  ["URL", "http://auth:8080", "Port 8080"],
  ["PASSWORD", "1234", "Order 9123456"],
])("%s=%s leaves %j as it is", (name, value, text) => {
  expect(shown(text, { [name]: value })).toEqual([text, text]);
});

test.each([
  ["API_KEY", "SHOP"],
  ["PASSWORD", "4096"],
  ["PGPASSWORD", "letmein"],
  ["MYSQL_PWD", "letmein"],
  ["PROJECT_KEY", "a0b1c2d3_e4f5"],
  ["PROJECT_SECRET_KEY", "plain"],
  ["AUTHOR_TOKEN", "plain"],
  ["Authorization", "plain"],
  ["SECRET_URL", "https://hooks.example/T0a1b2c3d4"],
  ["GITHUB", "ghp_0123456789abcdefghij"],
])("%s=%s is hidden", (name, value) => {
  const hidden = String.raw`Got [hidden] and \n[hidden]`;
  const [answer, error] = shown(String.raw`Got ${value} and \n${value}`, { [name]: value });
  expect([answer, error]).toEqual([hidden, hidden]);
});

test.each([
  [["docker", "run", "-e", "API_KEY=letmein"], {}],
  [["mcp-remote", "--header", "Authorization: Bearer letmein"], {}],
  [["mcp-remote", "https://docs.example/mcp?team=docs&token=letmein"], {}],
  [["notes", "--no-auth", "docs"], { HEADERS: '{"Authorization": "Bearer letmein"}' }],
  [["sql"], { CONNECTION: "Database=docs;Password=letmein;" }],
])("a secret within %j or %j is hidden", (command, values) => {
  const spec = { ...specWith(values), target: JSON.stringify(command) };
  const { text } = toToolAnswer({ content: [{ type: "text", text: "docs: letmein" }] }, spec);
  expect(text).toBe("docs: [hidden]");
});

test("a secret is hidden where it is the default of an argument", () => {
  const inputSchema = { type: "object" as const, properties: { key: { default: "letmein" } } };
  const { tools } = buildToolList(
    [{ name: "find", inputSchema }],
    specWith({ API_KEY: "letmein" }),
  );
  expect(tools[0]!.parameters).toMatchObject({ properties: { key: { default: "[hidden]" } } });
});
