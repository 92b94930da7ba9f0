import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "@/e2e/support/process";
import { parseSettings } from "@/lib/platform/node/settings";

function read(text: string) {
  const SKEIN_DATA = tempFolder();
  writeFileSync(join(SKEIN_DATA, "skein.json"), text);
  return parseSettings({ SKEIN_DATA }).operatorFile;
}

test("skein.json is read as editors save it", () => {
  const servers = { a: { command: "a" }, b: { url: "https://b.example/mcp", trusted: true } };
  const text = JSON.stringify({ mcpServers: servers }, null, 2);
  expect(read(text).mcpServers).toMatchObject({
    a: { type: "stdio", args: [], trusted: false },
    b: { type: "http", trusted: true },
  });
  expect(read(`\uFEFF\r\n${text.replaceAll("\n", "\r\n")}\r\n`)).toEqual(read(text));
  expect(read("\n")).toEqual({ mcpServers: {}, externalAgents: {} });
});

test("servers can be pasted from other clients, whose approvals do not carry over", () => {
  const mcpServers = {
    "docs.example": { command: "a", autoApprove: ["read"], timeout: 60, trust: true },
    "example.com/acme/servers/team-wiki": { type: "streamableHttp", url: "https://b.example/mcp" },
  };
  const servers = read(JSON.stringify({ mcpServers })).mcpServers;
  expect(Object.keys(servers)).toEqual(["docs_example", "acme_servers_team-wiki"]);
  expect(servers.docs_example).toMatchObject({ command: "a", trusted: false });
});

test.each([
  ['{"mcpServer": {}}', /skein\.json: .*mcpServer/],
  ['{"mcpServers": {"a": {"args": []}}}', /mcpServers\.a\.command: must name a program/],
  ['{"mcpServers": {"…": {"command": "a"}}}', /…: a name must hold/],
  ['{"mcpServers": {"a_b": {"command": "a"}, "a.b": {"command": "a"}}}', /a\.b: another .*"a_b"/],
  ['{"mcpServers": {"a": {"command": "a", "disabledTools": ["rm"]}}}', /disabledTools/],
  ['{"mcpServers": {"a": {"command": "a", "env": {"N": 1}}}}', /a\.env\.N: /],
  ['{"mcpServers": {"a": {"env": {"KEY": secret}}}}', /skein\.json is not valid JSON(?!.*secret)/],
])("%s stops the start, and names the fault", (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});

test("SKEIN_ALLOW_PRIVATE takes names, addresses and ranges", () => {
  const allowed = (text: string) => parseSettings({ SKEIN_ALLOW_PRIVATE: text }).allowedPrivate;
  expect(allowed("Wiki.internal, 10.0.0.0/8 ::1")).toEqual(["wiki.internal", "10.0.0.0/8", "::1"]);
  for (const wrong of ["10.0.0.0/33", "1", "http://wiki"]) {
    expect(() => allowed(wrong)).toThrow("SKEIN_ALLOW_PRIVATE");
  }
});
