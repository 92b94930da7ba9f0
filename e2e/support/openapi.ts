import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dereference, validate, type Schema } from "@cfworker/json-schema";
import { ROOT } from "./process";

export interface RealAnswer {
  method: string;
  path: string;
  status: number;
  type: string | null;
  body: string;
}

export const DOCUMENT = JSON.parse(
  readFileSync(join(ROOT, "app/api/openapi.json/document.json"), "utf8"),
);
const { paths, components } = DOCUMENT;
const lookup = dereference({ components: structuredClone(components) });
// A fixed segment goes before a parameter in its place.
const templates = Object.keys(paths)
  .toSorted()
  .map((name) => ({ name, pattern: new RegExp(`^${name.replace(/\{\w+\}/g, "[^/?]+")}(\\?|$)`) }));

/** The document's name for a path, such as `/api/sessions/{id}`. */
export const templateOf = (path: string) =>
  templates.find(({ pattern }) => pattern.test(path))?.name;

/** Any other body may be a stream, which a check must not read ahead of the test. */
export function hasJsonSchema({ method, path, status }: Omit<RealAnswer, "body">) {
  const response = paths[templateOf(path) ?? ""]?.[method.toLowerCase()]?.responses[status];
  return response?.content?.["application/json"]?.schema !== undefined;
}

function breaches(schema: Schema, json: string) {
  dereference(schema, {});
  const { errors } = validate(JSON.parse(json), schema, "2020-12", lookup);
  return errors.slice(-3).map(({ instanceLocation, error }) => `${instanceLocation}: ${error}`);
}

function compare({ method, path, status, type, body }: RealAnswer): string[] {
  const template = templateOf(path);
  const operation = template && paths[template][method.toLowerCase()];
  if (!operation && status < 400) return ["the route is not listed"];
  const response = status < 400 ? operation.responses[status] : components.responses.Problem;
  if (!response) return ["the status is not listed"];
  if (!response.content) return body === "" ? [] : ["it should have no body"];
  const media = type?.split(";")[0] ?? "";
  const content = response.content[media] ?? response.content[media.replace(/\/.*/, "/*")];
  if (!content) return [`${media} is not listed`];
  if (content.schema) return breaches(content.schema, body);
  const events = content["x-itemSchema"] ? (body.match(/(?<=^data: ).*(?=\n\n)/gm) ?? []) : [];
  return events.flatMap((event) => breaches(content["x-itemSchema"], event));
}

/** How a real answer differs from what the OpenAPI document says. */
export const faultsIn = (answer: RealAnswer) =>
  compare(answer).map((fault) => `${answer.method} ${answer.path} ${answer.status}: ${fault}`);
