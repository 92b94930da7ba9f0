import { button, expect, receipts, test } from "./support/browser";
import { gate } from "./support/model";

const SHEET = ["zip;town", ...Array.from({ length: 8 }, (_, at) => `0${at};Town ${at}`)].join("\n");
const RUN = {
  path: "towns.csv",
  task: "Describe {{town}}.",
  schema: { type: "object", properties: { note: { type: "string" } }, required: ["note"] },
  output: "notes.csv",
};

test("a person's run over rows outlives SIGKILL, and its card keeps up", async ({
  page,
  skein: { server, model, play },
}) => {
  const held = gate();
  play(async ({ userTexts }) => {
    const town = /Describe (Town \d)/.exec(userTexts.join())![1];
    if (town === "Town 7") await held.pass();
    return { calls: [["final_output", { note: `On ${town}` }]] };
  });
  const { id } = await server.json("/api/sessions", {
    body: { title: "Towns", visibility: "team" },
  });
  const chat = `/api/sessions/${id}`;
  const upload = await server.json("/api/uploads?name=towns.csv", { body: Buffer.from(SHEET) });
  await server.json(`${chat}/messages`, { body: { attachments: [upload.id], mode: "quiet" } });
  const { sheets } = await server.json(`${chat}/files/sheets?path=towns.csv`);
  expect(sheets).toMatchObject([{ columns: ["zip", "town"], total: 8 }]);
  const { callId } = await server.json(`${chat}/rows`, { body: { ...RUN, limit: 5 } });

  await page.goto(`/s/${id}`);
  const card = page.getByTestId("rows-card");
  await expect(card).toHaveAttribute("data-status", "completed");
  await expect(card).toContainText("This leaves out 3 rows");
  expect((await server.json(`${chat}/rows/${callId}`)).estimate).toMatchObject({ rows: 3 });

  await server.json(`${chat}/rows/${callId}/confirm`, { body: {} });
  await expect(card).toContainText("7 of 8 completed");
  await expect(button(page, "Stop this run")).toBeVisible();
  await server.kill("SIGKILL");
  await server.restart();
  held.open();

  await expect(card).toContainText("8 of 8 completed");
  await expect(card.getByRole("link", { name: "notes.csv" })).toBeVisible();
  await expect(receipts(page)).toHaveCount(2);
  const output = await server.api(`${chat}/files/content?path=notes.csv`);
  expect(await output.text()).toContain("07;Town 7;On Town 7;");
  expect(model.requests.filter(({ firstUser }) => firstUser.includes("Town 0"))).toHaveLength(1);
});
