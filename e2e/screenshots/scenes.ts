// What the scripted model says in each of the manual's pictures.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { byAgent, delegate, finish, heldAt } from "../support/agents";
import type { Reply, Script } from "../support/model";
import { ROOT } from "../support/process";

/** The example in a guide, so that its picture shows what a reader who follows it would get. */
export function exampleIn(guide: string, language: string) {
  const text = readFileSync(join(ROOT, "docs/guides", `${guide}.md`), "utf8");
  return text.split(`\`\`\`${language}\n`)[1]!.split("```")[0]!;
}

const usage = { inputTokens: 4200, outputTokens: 380 };
const forEver = { pass: () => new Promise<void>(() => {}) };
const call = (name: string, args: object): Reply => ({ calls: [[name, args]], usage });
const once =
  (first: Reply, then = ""): Script =>
  ({ called }) =>
    called.length === 0 ? first : then;
const cutShort: Reply = { text: "The first thing to check is", finish: "length", usage };
const refused = { status: 400, body: { error: { message: "The prompt is too long." } } };

export const queues = byAgent({
  chat: once({
    text: "I will look at each option separately, then compare them.",
    ...delegate("Postgres", "Redis", "RabbitMQ"),
  }),
  Postgres: () => ({
    ...finish("A job is stored in the same transaction as its order. No new server is needed."),
    usage,
  }),
  Redis: heldAt(forEver, "Streams keep a job until a worker confirms it. Next I will check", ""),
  RabbitMQ: () => cutShort,
});

export const approval = byAgent({
  chat: once(delegate("Release notes")),
  child: () => call("web_fetch", { url: "https://docs.example.com/releases/4.2" }),
});

const SERVICES = ["billing", "search", "checkout", "ledger", "catalog", "identity", "shipping"];
const LABELS = ["api", "worker", "events"].flatMap((kind) => SERVICES.map((s) => `${s}-${kind}`));
const FINDINGS = [
  { verdict: "ready", hours: 0, finding: "All tests pass on the new version." },
  { verdict: "small fix", hours: 2, finding: "It calls a cipher function that was removed." },
  { verdict: "ready", hours: 0, finding: "It has no native modules." },
  { verdict: "blocked", hours: 16, finding: "Its image library has no matching build." },
];
const schema = {
  type: "object",
  properties: {
    verdict: { type: "string" },
    hours: { type: "number" },
    finding: { type: "string" },
  },
};

/** The pauses give the timeline's bars their different lengths. */
const auditor =
  (at: number): Script =>
  async ({ called }) => {
    await sleep(900 + ((at * 7 + called.length * 3) % 10) * 220);
    if (called.length === 0) return call("list_files", {});
    if (at === 4 || at === 11) return refused;
    if (at === 8) return call("ask_user", { question: "This service looks retired. Skip it?" });
    return { ...finish(FINDINGS[at % FINDINGS.length]!), usage };
  };

export const audit = byAgent({
  chat: once({
    text: "I will give each of the 21 services to a child, and rank them when they report.",
    ...delegate(...LABELS.map((label) => ({ label, schema }))),
  }),
  ...Object.fromEntries(LABELS.map((label, at) => [label, auditor(at)])),
});

export const SALES =
  "region,quarter,revenue\nNorth,Q1,120\nNorth,Q2,150\nSouth,Q1,90\nSouth,Q2,81\n";
const REPORT = `# Revenue by region

| Region | Q1 | Q2 | Change |
| --- | --- | --- | --- |
| North | 120 | 150 | +25% |
| South | 90 | 81 | -10% |

Revenue rose by 10% overall. All of the growth came from the North.
`;

export const report: Script = ({ called }) =>
  [
    call("read_file", { path: "sales.csv" }),
    call("write_file", { path: "report.md", content: REPORT }),
  ][called.length] ?? "The North grew by 25% and the South fell by 10%. See `report.md`.";

export const richReply: Script =
  () => `Double the wait each time, up to an hour: $d_n = \\min(3600, 2^n)$ seconds.

\`\`\`ts
const delaySeconds = (attempt: number) => Math.min(3600, 2 ** attempt);
\`\`\`

\`\`\`mermaid
flowchart LR
  Send -->|2xx| Done
  Send -->|5xx| Wait --> Send
\`\`\``;

const files = ["welcome", "holidays", "expenses", "travel", "security", "on-call"].map(
  (page) => `${page}.md`,
);

export const workflow: Script = ({ firstUser }) => {
  if (firstUser.includes("Merge these reviews")) return heldAt(forEver, "Merging", "")();
  if (/Review \S+\.md/.test(firstUser)) return { ...finish("Two links are out of date."), usage };
  return call("workflow", { script: exampleIn("run-a-workflow", "js"), args: { files } });
};

const CHART = {
  title: "Revenue by region",
  data: { url: "sales.csv" },
  mark: "bar",
  encoding: {
    x: { field: "region", type: "nominal", title: null, axis: { labelAngle: 0 } },
    xOffset: { field: "quarter" },
    y: { field: "revenue", type: "quantitative" },
    color: { field: "quarter", type: "nominal" },
  },
};

export const chart: Script = ({ called }) =>
  called.length === 0
    ? call("query", {
        sql: "SELECT region, sum(revenue) AS revenue FROM 'sales.csv' GROUP BY ALL",
        output: "totals.xlsx",
      })
    : `The North brought in 270 and the South 171. The totals are in [totals.xlsx](totals.xlsx).

\`\`\`vega-lite
${JSON.stringify(CHART)}
\`\`\``;
