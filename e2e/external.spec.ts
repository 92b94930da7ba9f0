import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onPath } from "@/scripts/test-programs.js";
import {
  button,
  byAgent,
  card,
  delegate,
  expect,
  opensWith,
  receipts,
  startChat,
  test,
} from "./support/browser";
import { processesNamed, tempFolder } from "./support/process";
import { script, SCRIPTED, TRUSTED } from "./support/scripted-agent";

const data = join(tempFolder(), "data");
const externalAgents = { coder: SCRIPTED, trusted: TRUSTED };
mkdirSync(data);
writeFileSync(join(data, "skein.json"), JSON.stringify({ externalAgents }));
test.use({ serverEnv: { SKEIN_DATA: data } });
test.skip(!onPath("bwrap"), "It needs bubblewrap.");

test("an external agent is approved, asks from its card's chat, and leaves a receipt", async ({
  page,
  skein,
}) => {
  const task = script(
    ["say", "I will run the tests first."],
    ["ask", "npm test"],
    ["tool", "edit"],
    ["say", "All **twelve** pass."],
  );
  skein.play(
    byAgent({ chat: opensWith(delegate({ label: "Fix the build", provider: "coder", task })) }),
  );
  await startChat(page, "Have the coder fix it");
  const ask = page.getByTestId("ask");
  await expect(ask).toContainText("Start the external agent coder");
  await ask
    .getByRole("button", { name: /^Allow/ })
    .first()
    .click();

  const child = card(page, "Fix the build");
  await expect(ask).toContainText(/Fix the build needs your approval.*npm test/s);
  await expect(child).toContainText(/Waiting.*I will run the tests first\..*coder/);
  await expect(ask.getByRole("link").or(child.getByRole("link"))).toHaveCount(0);
  await expect(button(page, "Stop Fix the build")).toBeVisible();
  await ask
    .getByRole("button", { name: /^Allow/ })
    .first()
    .click();

  await expect(child).toContainText(/Completed.*All twelve pass\..*42 tokens/);
  await expect(receipts(page)).toHaveText(["Fix the build finished · delivered to the agent"]);
});

test("the server's death ends every program, and each child fails as interrupted", async ({
  skein: { server },
}) => {
  const chat = await server.json("/api/sessions", { body: { title: "Programs" } });
  const children = `/api/sessions/${chat.id}/children`;
  const name = `external-${crypto.randomUUID()}`;
  const task = script(["leave", name], ["sh", "sleep 1; echo left"], ["waitFor", "never"]);
  for (const provider of Object.keys(externalAgents)) {
    const { id } = await server.json(children, { body: { task, provider } });
    expect((await server.api(`/api/sessions/${id}`)).status).toBe(404);
  }
  const listed = async () => (await server.json(children)).children;
  await expect.poll(listed).toMatchObject([{ tail: "left\n" }, { tail: "left\n" }]);
  expect(processesNamed(name)).toBe(2);

  await server.kill("SIGKILL");
  await expect.poll(() => processesNamed(name)).toBe(0);
  await server.restart();
  expect(await listed()).toMatchObject([
    { stopReason: "interrupted" },
    { stopReason: "interrupted" },
  ]);
});
