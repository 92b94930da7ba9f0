import { describe, expect, test, vi } from "vitest";
import { readChart } from "@/lib/charts/compile";
import { drawChart } from "@/lib/charts/draw";
import { keepingLast, readTable } from "@/lib/charts/tables";
import { PAPER } from "@/lib/charts/theme";
import { tooltipAt } from "@/lib/charts/tooltips";
import { dateCell } from "@/lib/tables/write";
import { writeXlsx } from "@/lib/tables/write-xlsx";

// West of Greenwich, where a day that is read as UTC is shown as the day before.
process.env.TZ = "America/Los_Angeles";

const values = [
  { region: "North", sales: 1200.5 },
  { region: "South", sales: 300 },
];
const x = { field: "region", type: "nominal" };
const y = { field: "sales", type: "quantitative" };
const bars = { data: { values }, mark: "bar", encoding: { x, y } };
const fromFile = { ...bars, data: { url: "a" } };

async function draw(spec, file?: string | Uint8Array, canvas = PAPER) {
  const source = typeof spec === "string" ? spec : JSON.stringify(spec);
  const files = new Map(file ? [["a", new Uint8Array(Buffer.from(file))]] : []);
  const chart = await readChart({ source, files });
  const drawing = await drawChart(chart.spec, canvas);
  const said = drawing.tooltips.map(({ lines }) => lines.map(({ value }) => value).join(" "));
  return { ...drawing, said, notes: chart.notes };
}

describe("a chart's data", () => {
  test.each([
    ["a semicolon CSV with decimal commas", "region;sales\nNorth;1.200,50\nSouth;300,00\n"],
    ["a TSV", "region\tsales\nNorth\t1200.5\nSouth\t300\n"],
    ["JSON", JSON.stringify(values)],
    ["JSON Lines", values.map((row) => JSON.stringify(row)).join("\n")],
  ])("is read from %s", async (_, file) => {
    expect((await draw(fromFile, file)).said).toEqual(["North 1,200.5", "South 300"]);
  });

  test("is read once for several charts, and again when a byte or the sheet differs", async () => {
    const reading = vi.fn(readTable);
    const read = keepingLast(reading);
    const csv = (sales: number) => new TextEncoder().encode(`region,sales\nNorth,${sales}\n`);
    for (const sales of [1, 1, 2])
      expect((await read(csv(sales))).rows).toEqual([["North", sales]]);
    expect(reading).toHaveBeenCalledTimes(2);
    await expect(read(csv(2), "Other")).rejects.toThrow("Other");
  });

  test("gives the same sample each time", async () => {
    const many = Array.from({ length: 200 }, (_, sales) => ({ region: `R${sales}`, sales }));
    const spec = { ...bars, data: { values: many }, transform: [{ sample: 5 }] };
    expect((await draw(spec)).said).toEqual((await draw(spec)).said);
  });

  test("is read from a named sheet, under its title and without its total", async () => {
    const rows = [["Report"], [], ["day", "sales"], [dateCell("2025-03-01"), 5], ["Total", 5]];
    const book = await writeXlsx([
      { name: "Cover", rows: [["a"], [1]] },
      { name: "Q1", rows },
    ]);
    const encoding = { x: { field: "day", type: "temporal" }, y };
    const spec = { data: { url: "a", format: { sheet: "Q1" } }, mark: "line", encoding };
    const { said, notes } = await draw(spec, book);
    expect(said).toEqual(["Mar 01, 2025 5"]);
    expect(notes).toEqual(["Left out as totals: row 5 (Total, 5)."]);
  });

  test("may have a dot in a column's name", async () => {
    const encoding = { x, y: { field: "No. of orders", aggregate: "sum" } };
    const { said, svg } = await draw({ ...fromFile, encoding }, "region,No. of orders\nA,2\nA,3\n");
    expect(said).toEqual(["A 5"]);
    expect(svg).toContain(">Sum of No. of orders<");
  });

  test("may gain fields in transforms, and be shared by layers", async () => {
    const transform = [{ calculate: "datum.sales * 2", as: "twice" }, { fold: ["twice"] }];
    const layer = [{ mark: "bar", encoding: { x, y: { ...y, field: "value" } } }];
    const { said } = await draw({ datasets: { d: values }, data: { name: "d" }, transform, layer });
    expect(said).toEqual(["North 2,401", "South 600"]);
  });
});

test.each([
  ['{"mark": "bar",}', "It is not valid JSON: "],
  [{ marks: [] }, "not a Vega-Lite spec"],
  [{ ...bars, mark: "pie" }, 'Its mark is "pie", but must be arc, area, bar'],
  [{ ...bars, mark: { type: "image", url: "a.png" } }, 'Its mark is "image"'],
  [{ ...bars, data: undefined }, 'It has no "data".'],
  [{ ...bars, data: { url: "https://data.example/a.csv" } }, "A chart fetches nothing"],
  [
    { ...bars, transform: [{ lookup: "region", from: { data: { url: "//data.example" } } }] },
    "A chart fetches nothing",
  ],
  [fromFile, 'There is no file "a".'],
  [
    { ...bars, encoding: { x, y: { field: "Sales" } } },
    'no field "Sales". It has ["region","sales"]',
  ],
  [{ ...bars, transform: [{ filter: "datum['cost'] > 1" }] }, 'no field "cost"'],
  [
    { ...bars, encoding: { x, y: { ...y, aggregate: "avg" } } },
    'Invalid aggregation operator "avg"',
  ],
  [{ ...bars, transform: [{ calculate: "nope(1)", as: "b" }] }, "Unrecognized function: nope"],
  [{ ...bars, encoding: { x, y: { ...y, field: "region" } } }, 'holds "North", which is no number'],
  [{ ...bars, transform: [{ filter: "datum.sales < 0" }] }, "It shows nothing"],
  [{ ...bars, data: { sequence: { start: 0, stop: 1e9 } } }, "more than 100,000 steps"],
  [{ repeat: Array(51).fill("sales"), data: { values }, spec: bars }, "more than 50 views"],
  [
    { data: { sequence: { start: 0, stop: 5001, as: "sales" } }, mark: "tick", encoding: { y } },
    "more than 5,000 shapes",
  ],
])("fault %# is named", async (spec, why) => {
  await expect(draw(spec)).rejects.toMatchObject({
    status: 422,
    message: expect.stringContaining(why),
  });
});

test("a column that can be read in two ways is refused, not guessed", async () => {
  const spec = { ...fromFile, encoding: { x: { field: "day", type: "temporal" }, y } };
  await expect(draw(spec, "day;sales\n03/04/2025;1\n05/04/2025;2\n")).rejects.toThrow(
    '"03/04/2025" may have the day or the month first',
  );
});

test("a mark leads nowhere", async () => {
  const { svg } = await draw({ ...bars, mark: { type: "bar", href: "https://a.example" } });
  expect(svg).not.toContain("a.example");
});

test("a chart fits a phone, and slants only labels that would collide", async () => {
  const phone = { width: 320, scheme: "dark" } as const;
  const title = "Sales in each of the regions, before returns and before any discounts";
  const few = await draw({ ...bars, width: 900, title }, undefined, phone);
  expect(few.svg).toMatch(/^<svg[^>]* width="320"/);
  expect(few.svg).not.toContain("rotate(-45)");
  const many = Array.from({ length: 8 }, (_, sales) => ({ region: `Region ${sales}`, sales }));
  const crowded = await draw({ ...bars, data: { values: many } }, undefined, phone);
  expect(crowded.svg).toContain("rotate(-45)");
});

test("a point inside a large slice gives that slice, though a small one's middle is nearer", async () => {
  const pie = { data: { values }, mark: "arc", encoding: { color: x, theta: y } };
  const { tooltips } = await draw(pie);
  const { x: left, y: top } = tooltips[0].slice;
  expect(tooltipAt(tooltips, left + 5, top - 80)).toBe(0);
  expect(tooltipAt(tooltips, left - 5, top - 80)).toBe(1);
});
