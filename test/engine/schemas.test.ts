import { Validator } from "@cfworker/json-schema";
import fc from "fast-check";
import { expect, test } from "vitest";
import { validateResult } from "@/lib/agent/result/schema";
import type { Json, JsonObject } from "@/lib/util/json";
import { call, delegate, eventually, labels, problem, startSkein } from "./harness";

const withField = (field: JsonObject, rest: JsonObject = {}) => ({
  type: "object",
  properties: { field },
  ...rest,
});
const nested = (levels: number): JsonObject => (levels ? withField(nested(levels - 1)) : {});

/** What `final_output` answers to these arguments. */
async function verdict(schema: JsonObject, args: unknown) {
  const { chat, model } = await startSkein();
  const child = await chat.start("A", { schema });
  await model.answer("A", call("final_output", args));
  const answer = async () => (await child.messages()).find(({ role }) => role === "tool")?.text;
  await eventually(answer).toBeDefined();
  return answer();
}

test.each([
  ["is no object at the top", { type: "array" }, /top level/],
  ["misspells a type", withField({ type: "text" }), /type: must be one of/],
  ["has a flag for a list", withField({ type: "string", required: true }), /required/],
  ["has a name for a schema", { type: "object", properties: { a: "string" } }, /must be a schema/],
  ["has a word for a bound", withField({ type: "number", minimum: "low" }), /minimum/],
  ["refers to nothing", withField({ $ref: "#/$defs/gone" }), /points to nothing/],
  ["refers to another document", withField({ $ref: "other.json" }), /points to nothing/],
  ["refers only to itself", { type: "object", $ref: "#" }, /cannot be used/],
  ["has a broken pattern", withField({ pattern: "(" }), /regexp/],
  ["nests too deep", nested(40), /deeper than 64/],
  ["is too long", withField({ description: "x".repeat(50_000) }), /longer than 50,000/],
])("a schema that %s is refused with the cause", async (_, schema, cause) => {
  const { chat } = await startSkein();
  await expect(chat.start("A", { schema })).rejects.toMatchObject(problem(400, cause));
  expect(await chat.children()).toEqual([]);
});

test("a bad schema goes back to the model that wrote it", async () => {
  const { chat, model } = await startSkein();
  await chat.send("Go");
  await model.answer("chat", delegate("A", { schema: withField({ type: "text" }) }));
  expect((await model.next("chat")).last.content).toMatch(/schema cannot be used/);
});

const node = { type: "object", properties: { next: { $ref: "#/$defs/node" } }, maxProperties: 1 };

test.each([
  ["an enum", withField({ enum: ["low", "high"] }), "low", "middling"],
  ["a pattern", withField({ pattern: "^\\d{3}-\\p{L}+$" }), "123-é", "123-4"],
  ["a format", withField({ format: "date" }), "2030-01-31", "2030-02-31"],
  ["a list", withField({ type: "array", items: { type: "integer" } }), [1], [1, 1.5]],
  ["a closed object", withField({ additionalProperties: false }), {}, { extra: 1 }],
  ["a union", withField({ anyOf: [{ type: "null" }, { pattern: "^a" }] }), null, "b"],
  ["recursion", withField(node, { $defs: { node } }), { next: {} }, { next: { a: 1, b: 2 } }],
  [
    "fields named like keywords",
    withField({ properties: { type: { type: "string" }, pattern: { type: "string" } } }),
    { type: "a", pattern: "(" },
    { pattern: 1 },
  ],
  ["a field that all objects inherit", withField({ required: ["toString"] }), { toString: 1 }, {}],
])("a schema with %s tells a good result from a bad one", async (_, schema, good, bad) => {
  expect(await verdict(schema, { field: good })).toBe("Accepted.");
  expect(await verdict(schema, { field: bad })).toMatch(/Refused.*field/);
});

test("a pattern that would backtrack for years is matched at once", async () => {
  const text = `${"a".repeat(200)}!`;
  const pattern = "^(a+)+$";
  expect(await verdict(withField({ pattern }), { field: text })).toMatch(/Refused/);
  expect(await verdict({ type: "object", propertyNames: { pattern } }, { [text]: 1 })).toMatch(
    /Refused/,
  );
});

test("so is an address that the format `url` refuses", async () => {
  const address = `https://${"a".repeat(200)} `;
  expect(await verdict(withField({ format: "url" }), { field: address })).toMatch(/Refused/);
});

test("references that double at each level cannot hold the server", async () => {
  const ref = (level: number) => ({ $ref: `#/$defs/${level}` });
  const levels = Array.from({ length: 40 }, (_, at) => ({ allOf: [ref(at + 1), ref(at + 1)] }));
  const $defs = Object.fromEntries([...levels, {}].entries());
  expect(await verdict(withField(ref(0), { $defs }), { field: 1 })).toMatch(/100,000 steps/);
});

const again = { $ref: "#/properties/field" };
const inList = (inner: Json) => [inner];
const inObject = (inner: Json) => ({ a: inner });

test.each<[JsonObject, (inner: Json) => Json]>([
  [{ items: again }, inList],
  [{ items: [again] }, inList],
  [{ prefixItems: [again] }, inList],
  [{ items: [], additionalItems: again }, inList],
  [{ unevaluatedItems: again }, inList],
  [{ contains: again }, inList],
  [{ not: { items: again } }, inList],
  [{ if: { items: again } }, inList],
  [{ if: false, else: { items: again } }, inList],
  [{ oneOf: [{ items: again }] }, inList],
  [{ items: { $dynamicRef: again.$ref } }, inList],
  [{ properties: { a: again } }, inObject],
  [{ additionalProperties: again }, inObject],
  [{ unevaluatedProperties: again }, inObject],
  [{ dependentSchemas: { a: { properties: { a: again } } } }, inObject],
  [{ dependencies: { a: { properties: { a: again } } } }, inObject],
])("nor can work that doubles at each level of the result, through %j", (rule, wrap) => {
  const schema = withField({ anyOf: [rule, structuredClone(rule)] });
  const field = (levels: number): Json => (levels ? wrap(field(levels - 1)) : 0);
  expect(validateResult({ field: field(1) }, schema).join()).not.toMatch(/could not be applied/);
  expect(validateResult({ field: field(18) }, schema).join()).toMatch(/100,000 steps/);
});

test("ten thousand distinct records pass", () => {
  const record = { properties: { id: { type: "integer" }, name: { pattern: "^n" } } };
  const list = { type: "array", uniqueItems: true, items: { $ref: "#/$defs/record" } };
  const schema = withField({ anyOf: [list, { type: "null" }] }, { $defs: { record } });
  const field = Array.from({ length: 10_000 }, (_, id) => ({ id, name: `n${id}` }));
  expect(validateResult({ field }, schema)).toEqual([]);
});

test("a long list is checked to its end", async () => {
  const schema = withField({ type: "array", items: { type: "integer" } });
  const field = [...Array(50_000).fill(1), "last"];
  expect(await verdict(schema, { field })).toMatch(/field\/50000/);
});

test("a long list is checked for duplicates at once, and only where the schema asks", async () => {
  const schema = withField({ uniqueItems: true });
  const field = Array.from({ length: 80_000 }, (_, at) => at);
  expect(validateResult({ field, other: [1, 1] }, schema)).toEqual([]);
  expect(await verdict(schema, { field: [...field, 79_999] })).toMatch(/field: .* duplicate items/);
});

test("uniqueItems means what the validator's own slow check does, wherever it stands", () => {
  const unique = { uniqueItems: true };
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(0, "0", null),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom("a", "b"), tie("value"), { noNullPrototype: true }),
    ),
  }));
  const rule = fc.constantFrom<JsonObject>(
    unique,
    { not: unique },
    { items: unique, maxItems: 2 },
    { ...unique, additionalProperties: unique, items: { not: unique } },
    { oneOf: [unique, { contains: unique }] },
  );
  const property = fc.property(rule, value, (field, given) => {
    const args = { field: given as Json };
    const { valid } = new Validator(structuredClone(withField(field)) as object).validate(args);
    expect(validateResult(args, withField(field)).length === 0).toBe(valid);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ["a long enum", { items: { enum: labels(5_000) } }, Array(50_000).fill(0)],
  ["many required fields", { items: { required: labels(5_000) } }, Array(50_000).fill({})],
  ["many looks at a long text", { allOf: Array(2_000).fill({ minLength: 1 }) }, "x".repeat(5e5)],
])("%s counts against the steps too", (_, rule, field) => {
  expect(validateResult({ field }, withField(rule))).toEqual([
    expect.stringMatching(/100,000 steps/),
  ]);
});

test("a result that nests too deep is refused", async () => {
  const args = `{"field":${"[".repeat(20_000)}${"]".repeat(20_000)}}`;
  expect(await verdict({ type: "object" }, args)).toMatch(/deeper than 64/);
});
