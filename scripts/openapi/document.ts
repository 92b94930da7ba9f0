import { z } from "zod";
import { successStatusOf, takesIdempotencyKey, type RouteContract } from "@/app/api/_http/contract";
import { IDEMPOTENCY_KEY_HEADER, TIME_ZONE_HEADER } from "@/lib/api-client/headers";
import { MAX_KEY_CHARS } from "@/lib/domain/limits";
import { version } from "@/package.json";
import { answerSchemas } from "./answer-schemas";
import { endpointOf, type FoundRoute } from "./routes";

const SECURITY = {
  anyone: [],
  team: [{ key: [] }, { cookie: [] }],
  links: [{ key: [] }, { cookie: [] }, { shareToken: [] }],
};

const SECURITY_SCHEMES = {
  key: { type: "http", scheme: "bearer", description: "A person's API key, or SKEIN_API_KEY." },
  shareToken: { type: "http", scheme: "bearer", description: "The token of a share link." },
  cookie: {
    type: "apiKey",
    in: "cookie",
    name: "skein.session_token",
    description: "Set by signing in. Over HTTPS its name begins with `__Secure-`.",
  },
};

const IDEMPOTENCY_KEY = {
  name: IDEMPOTENCY_KEY_HEADER,
  in: "header",
  description: "For a day, a repeat with the same key gets the first answer and makes nothing.",
  schema: { type: "string", minLength: 1, maxLength: MAX_KEY_CHARS },
};

const TIME_ZONE = {
  name: TIME_ZONE_HEADER,
  in: "header",
  description: "Such as Europe/Berlin. An agent that this sets to work is told it.",
  schema: { type: "string" },
};

/** The one form that a route takes, which is a folder. */
const FORM = {
  type: "object",
  properties: {
    file: {
      description: "A part for each file, whose `filename` is its path in the folder.",
      type: "array",
      items: { type: "string", format: "binary" },
    },
  },
  required: ["file"],
};

export function openApiDocument(routes: FoundRoute[]): object {
  const { answers, named } = answerSchemas(routes);
  const paths: Record<string, Record<string, object>> = {};
  for (const found of routes) {
    const operations = (paths[`/api${found.path}`] ??= {});
    operations[found.method.toLowerCase()] = operationOf(found, answers[endpointOf(found)]);
  }
  return {
    openapi: "3.1.0",
    info: { title: "Skein", version, license: { name: "MIT", identifier: "MIT" } },
    paths,
    components: {
      securitySchemes: SECURITY_SCHEMES,
      responses: {
        Problem: {
          description: "A refusal, whose `detail` names the cause",
          content: {
            "application/problem+json": {
              schema: { $ref: "#/components/schemas/ProblemDocument" },
            },
          },
        },
      },
      schemas: named,
    },
  };
}

function operationOf({ path, route: { contract, admits } }: FoundRoute, schema: unknown): object {
  return {
    operationId: camelCase(contract.summary),
    summary: contract.summary,
    tags: [path.split(/[/.]/)[1]],
    security: SECURITY[admits],
    parameters: [
      ...parametersOf(contract),
      ...(takesIdempotencyKey(contract, admits) ? [IDEMPOTENCY_KEY, TIME_ZONE] : []),
    ],
    requestBody: bodyOf(contract),
    responses: {
      [successStatusOf(contract)]: { description: "Success", content: contentOf(contract, schema) },
      default: { $ref: "#/components/responses/Problem" },
    },
  };
}

function contentOf(
  { answer, events, serves = [] }: RouteContract,
  schema: unknown,
): object | undefined {
  if (answer) return { "application/json": { schema } };
  // OpenAPI 3.1 has no word for the type of a stream's items.
  if (events) return { "text/event-stream": { "x-itemSchema": schema } };
  return serves.length > 0 ? Object.fromEntries(serves.map((type) => [type, {}])) : undefined;
}

function parametersOf({ params = {}, query }: RouteContract): object[] {
  const { properties = {}, required = [] } = query ? inputSchema(query) : {};
  return [
    ...Object.entries(params).map(([name, description]) => ({
      name,
      in: "path",
      required: true,
      description,
      schema: { type: "string" },
    })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: "query",
      required: required.includes(name),
      schema,
    })),
  ];
}

function bodyOf({ body, takes }: RouteContract): object | undefined {
  if (takes) {
    const media = takes === "multipart/form-data" ? { schema: FORM } : {};
    return { required: true, content: { [takes]: media } };
  }
  if (!body) return undefined;
  // An empty body counts as `{}`.
  const required = !body.safeParse({}).success;
  return { required, content: { "application/json": { schema: inputSchema(body) } } };
}

function inputSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  return { ...z.toJSONSchema(schema, { io: "input" }), $schema: undefined };
}

function camelCase(words: string): string {
  const plain = words.toLowerCase().replace(/'s\b|\b(an?|the)\b/g, "");
  return plain.replace(/\W+(\w?)/g, (_, letter: string) => letter.toUpperCase());
}
