import { expect, test } from "vitest";
import { fenceCode } from "@/lib/util/code-fence";
import { startWorkspace } from "../workspace/support";

const chart = (data: object, field: string) =>
  fenceCode(
    JSON.stringify({ data, mark: "tick", encoding: { x: { field, type: "quantitative" } } }),
    "vega-lite",
  );

test("a model is told why its chart cannot be drawn, with no browser open, and mends it", async () => {
  const { chat, model, put } = await startWorkspace();
  put({ "sales.csv": "region;sales\nNorth;1,5\n" });
  // Longer than a block of Markdown may be.
  const values = Array.from({ length: 5_001 }, (_, sales) => ({ sales }));
  await chat.send("Chart it.");
  await model.answer(
    "chat",
    `${chart({ url: "sales.csv" }, "Sales")}\n\n${chart({ values }, "sales")}`,
  );

  const { body } = await model.answer("chat", chart({ url: "sales.csv" }, "sales"));
  const told = JSON.stringify(body.messages.at(-1));
  expect(told).toMatch(
    /Chart 1 cannot be drawn. Its data has no field \W+Sales\W+ It has \W+region/,
  );
  expect(told).toContain("Chart 2 cannot be drawn. It has more than 5,000 shapes");
  await chat.rests();
  const mended = (await chat.messages()).at(-1)!;
  expect(mended.notes.files).toMatchObject([{ path: "sales.csv" }]);
  expect(mended.notes.faults).toBeUndefined();
});
