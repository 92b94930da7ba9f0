import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { ROOT, tempFolder } from "@/e2e/support/process";

const REFUSED = [
  ["lib/util", "@/lib/domain/session"],
  ["lib/db", "../store/tree"],
  ["lib/access", "@/lib/accounts/people"],
  ["lib/services", "@/lib/host/engine"],
  ["lib/platform/node", "@/cli/program"],
  ["lib/platform/edge", "@/lib/platform/node/clock"],
  ["cli", "@/components/ui/button"],
  ["lib/domain", "@/lib/store/writer"],
  ["lib/store", "../agent/step"],
  ["lib/agent/operations", "../../activations/manager"],
  ["lib/tools", "@/lib/host/engine"],
  ["lib/host", "@/lib/client/api"],
  ["lib/platform/node", "@/app/layout"],
  ["lib/agent", "next/headers"],
  ["lib/live", "react"],
  ["lib/models", "node:http"],
  ["lib/store", "@libsql/client"],
  ["lib/host", "../platform/node/clock"],
  ["lib/platform/edge", "../node/clock"],
  ["lib/platform/common", "node:worker_threads"],
  ["app/api", "@/lib/platform/edge/teams"],
  ["lib/api-client", "@/app/api/_http/handler"],
  ["lib/api-client", "@/lib/store/tree"],
  ["lib/client", "@/lib/store/tree"],
  ["lib/client/api", "../../live/hub"],
  ["lib/client", "@/components/ui/button"],
  ["components/chat", "@/lib/host/current"],
  ["components/chat", "../../lib/access/policy"],
  ["app/api", "@/lib/platform/node/storage/database"],
];
const ALLOWED = [
  ["components/chat", "@/lib/util/text"],
  ["lib/agent", "@/lib/store/tree"],
  ["lib/platform/node", "node:fs"],
  ["cli", "@/lib/platform/node/settings"],
  ["lib/client", "@/lib/domain/session"],
  ["components/chat", "@/lib/client/api"],
  ["components/chat", "../models/form"],
  ["app/api", "@/lib/host/current"],
];

const fileFor = (folder, source) => `${folder}/imports-${source.replace(/\W/g, "-")}.ts`;
let status: number | null;
let refusedFiles: string[];

beforeAll(() => {
  const project = tempFolder();
  fs.copyFileSync(join(ROOT, "oxlint.config.js"), join(project, "oxlint.config.mjs"));
  fs.symlinkSync(join(ROOT, "node_modules"), join(project, "node_modules"));
  for (const [folder, source] of [...REFUSED, ...ALLOWED]) {
    const file = join(project, fileFor(folder, source));
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, `import type { Thing } from "${source}";\nexport type Same = Thing;\n`);
  }
  const args = [
    "--config",
    "oxlint.config.mjs",
    "--format",
    "json",
    "lib",
    "cli",
    "components",
    "app",
  ];
  const lint = spawnSync("node_modules/.bin/oxlint", args, { cwd: project, encoding: "utf8" });
  status = lint.status;
  refusedFiles = JSON.parse(lint.stdout)
    .diagnostics.filter(({ code }) => code.includes("no-restricted-imports"))
    .map(({ filename }) => filename);
});

test.each(REFUSED)("lint fails when %s imports %s", (folder, source) => {
  expect(refusedFiles).toContain(fileFor(folder, source));
  expect(status).toBe(1);
});

test.each(ALLOWED)("lint lets %s import %s", (folder, source) => {
  expect(refusedFiles).not.toContain(fileFor(folder, source));
});
