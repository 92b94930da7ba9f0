import { expect, test } from "vitest";
import { draftOf, schemaOf, suggestOutput, toolsOf } from "@/lib/client/rows/draft";
import { describeEstimate } from "@/lib/client/rows/estimate-text";
import { compileTask, namedColumns, placeholderOf } from "@/lib/domain/row-task";

const column = (name, type = "string", choices = "") => ({ name, type, choices });

test("the form's columns become a schema, and a run's schema fills the form again", () => {
  const columns = [
    column("note"),
    column("staff", "number"),
    column("is listed", "boolean"),
    column("size", "choice", "small, large"),
    column("brands", "array"),
  ];
  const schema = schemaOf({ columns });
  expect(schema).toEqual({
    type: "object",
    properties: {
      note: { type: "string" },
      staff: { type: "number" },
      "is listed": { type: "boolean" },
      size: { type: "string", enum: ["small", "large"] },
      brands: { type: "array", items: { type: "string" } },
    },
    required: ["note", "staff", "is listed", "size", "brands"],
  });
  const details = { schema, fields: schema.required, columns: [], estimate: null };
  expect(draftOf("call", details).columns).toEqual(columns);
});

test("editing an agent's run keeps all of its schema, and its tools", () => {
  const properties = {
    staff: { type: "integer", minimum: 0, description: "Full time" },
    size: { type: "string", enum: ["1,000 or more", "fewer"] },
    office: { $ref: "#/$defs/address" },
    note: { type: "string" },
  };
  const $defs = { address: { type: "object" } };
  const schema = { type: "object", properties, required: ["staff", "size"], $defs };
  const details = { schema, fields: Object.keys(properties), columns: [], estimate: null };
  expect(schemaOf(draftOf("call", details))).toEqual(schema);
  for (const tools of [undefined, [], ["web_fetch"]])
    expect(toolsOf(draftOf("call", { ...details, tools }))).toEqual(tools);
});

test("columns that a schema cannot express are refused by name", () => {
  expect(() => schemaOf({ columns: [column("note"), column(" note ")] })).toThrow(
    'are named "note"',
  );
  expect(() => schemaOf({ columns: [column("size", "choice", "big, big,")] })).toThrow(
    '"size" two or more',
  );
});

test("the suggested output replaces no file", () => {
  expect(suggestOutput("data/leads.ods", [])).toBe("leads-results.xlsx");
  expect(suggestOutput("leads.tsv", ["leads-results.csv"])).toBe("leads-results-2.csv");
});

test("an inserted column is found, though its header holds a line break or braces", () => {
  const columns = ["id", "Post\ncode", "size {cm}"];
  const task = `${placeholderOf(columns[1])} ${placeholderOf(columns[2])}`;
  expect(namedColumns(task, columns)).toEqual([1, 2]);
  expect(compileTask(task, columns)(["1", "01234", "7"])).toBe("01234 7");
});

test("an estimate gives money only where the price is known", () => {
  const estimate = { measuredRows: 5, rows: 995, calls: 995, tokens: 1_200_000, ms: 125_000 };
  expect(describeEstimate({ ...estimate, usd: 3.5 })).toBe(
    "Judging by 5 rows, the other 995 rows would cost about $3.50 (1.2M tokens in 995 model calls) and take about 2m 05s.",
  );
  expect(describeEstimate({ ...estimate, usd: null })).toMatch(/use about 1.2M.*price is unknown/);
});
