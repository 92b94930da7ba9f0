import type { Page } from "@playwright/test";
import {
  button,
  byAgent,
  card,
  cards,
  expect,
  finish,
  receipts,
  say,
  startChat,
  test,
} from "./support/browser";
import { gate, type ScriptedRequest } from "./support/model";

const SCRIPT = `phase("Survey");
const reports = await parallel(args.parts.map((part) => async () => {
  const { summary } = await agent("Your job: " + part + ".", { label: part });
  log(part, "is in");
  return summary;
}));
phase("Combine");
return reports.map((report) => report.failed ? report.label + " failed" : report).join(" ");`;

const workflowCard = (page: Page) => page.getByTestId("workflow-card");

const runsOn =
  (...parts: string[]) =>
  ({ called, messages }: ScriptedRequest) => {
    if (called.length > 0)
      return `Findings: ${messages.findLast(({ role }) => role === "tool")!.content}`;
    return { calls: [["workflow", { script: SCRIPT, args: { parts } }] as [string, unknown]] };
  };

test("a workflow outlives SIGKILL with two of three branches done, and its card keeps up", async ({
  page,
  skein: { server, model, play },
}) => {
  const held = gate();
  const South = () => held.pass().then(() => finish("Slow."));
  play(byAgent({ chat: runsOn("North", "East", "South"), South, child: () => finish("Quick.") }));
  const callsOf = (part: string) =>
    model.requests.filter(({ firstUser }) => firstUser.includes(part)).length;
  const id = await startChat(page, "Survey the regions.");

  async function standsAtTwo(on: Page) {
    await expect(workflowCard(on)).toHaveAttribute("data-status", "running");
    await expect(workflowCard(on).getByRole("progressbar")).toHaveJSProperty("value", 2);
    await expect(on.getByRole("list", { name: "Phases" })).toHaveText(/^Survey.*2\/3$/);
    await expect(card(on, "South")).toHaveAttribute("data-status", "running");
  }
  await standsAtTwo(page);
  await say(page, "Keep it short.");
  await expect(page.getByText("waiting for the workflow to end")).toBeVisible();
  await page.reload();
  await standsAtTwo(page);
  await expect(button(page, "Log · 2 lines")).toBeVisible();

  const visitor = await page.context().newPage();
  await visitor.goto(
    (await server.json(`/api/sessions/${id}/shares`, { body: { audience: "public" } })).url,
  );
  await standsAtTwo(visitor);
  await expect(visitor.getByRole("button", { name: /Log|Script|Save/ })).toHaveCount(0);

  await server.kill("SIGKILL");
  await server.restart();
  await expect.poll(() => callsOf("South")).toBe(2);
  held.open();

  await expect(page.getByText("Findings: Quick. Quick. Slow.")).toBeVisible();
  for (const on of [page, visitor])
    await expect(workflowCard(on)).toHaveAttribute("data-status", "completed");
  await expect(button(page, "Log · 3 lines")).toBeVisible();
  await expect(cards(page)).toHaveCount(3);
  await expect(receipts(page)).toHaveCount(0);
  expect(["North", "East", "South"].map(callsOf)).toEqual([1, 1, 2]);
});

test("a workflow is saved from its card, and run again with other arguments", async ({
  page,
  skein: { play },
}) => {
  const parts = Array.from({ length: 8 }, (_, at) => `Part ${at + 1}`);
  const broken = () => ({ status: 400, body: { error: { message: "The model is broken" } } });
  play(byAgent({ chat: runsOn(...parts), "Part 8": broken, child: () => finish("Fine.") }));
  await startChat(page, "Check each part.");
  await expect(page.getByText("7 of 8 completed, 1 failed")).toBeVisible();
  await expect(cards(page)).toHaveCount(3);
  await button(page, "Failed 1").click();
  await expect(cards(page)).toHaveText([/Part 8.*The model is broken/]);

  await button(page, "Save workflow").click();
  await page.getByLabel("Name", { exact: true }).fill("Check parts");
  await button(page, "Save").click();
  await page.getByRole("link", { name: "Open the list" }).click();
  await button(page, "Run Check parts").click();
  await page.getByLabel("Arguments").fill('{"parts": [');
  await button(page, "Run in a new chat").click();
  await expect(page.getByText("The arguments are not valid JSON.")).toBeVisible();
  await page.getByLabel("Arguments").fill('{"parts": ["West", "Part 8"]}');
  await button(page, "Run in a new chat").click();
  await expect(page.getByText("Findings: Fine. Part 8 failed")).toBeVisible();

  await page.getByRole("link", { name: "Workflows" }).click();
  await button(page, "Delete Check parts").click();
  await button(page, "Delete").click();
  await expect(page.getByText("No saved workflows")).toBeVisible();
});
