import { dereference, validate, type Schema } from "@cfworker/json-schema";
import type { TestServer } from "../support/server";

export interface RealAnswer {
  method: string;
  path: string;
  status: number;
  type: string | null;
  body: string;
}

/** Compares real answers with the OpenAPI document that the server serves. */
export async function openApiCheck(server: TestServer) {
  const { paths, components } = await server.json("/api/openapi.json");
  const lookup = dereference({ components });
  // A fixed segment goes before a parameter in its place.
  const templates = Object.keys(paths).toSorted();

  function breaches(schema: Schema, json: string) {
    dereference(schema, {});
    const { errors } = validate(JSON.parse(json), schema, "2020-12", lookup);
    return errors.slice(-3).map(({ instanceLocation, error }) => `${instanceLocation}: ${error}`);
  }

  function faultsIn({ method, path, status, type, body }: RealAnswer): string[] {
    const template = templates.find((one) =>
      new RegExp(`^${one.replace(/\{\w+\}/g, "[^/?]+")}(\\?|$)`).test(path),
    );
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

  return {
    faultsIn: (answer: RealAnswer) =>
      faultsIn(answer).map((fault) => `${answer.method} ${answer.path} ${answer.status}: ${fault}`),
  };
}
