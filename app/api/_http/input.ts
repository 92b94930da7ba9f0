import type { z } from "zod";
import { IDEMPOTENCY_KEY_HEADER, PERSON_HEADER, TIME_ZONE_HEADER } from "@/lib/api-client/headers";
import { MAX_JSON_DEPTH, MAX_KEY_CHARS } from "@/lib/domain/limits";
import { parseInput } from "@/lib/domain/requests";
import { collectBytes } from "@/lib/util/chunks";
import { nestsDeeperThan } from "@/lib/util/json";
import { errorMessage, Problem } from "@/lib/util/problem";
import { canonicalTimeZone } from "@/lib/util/time-zones";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** The request's JSON, checked against the schema. An empty body counts as `{}`. */
export async function readBody<Schema extends z.ZodType>(
  request: Request,
  schema: Schema,
  maxBytes: number,
): Promise<z.output<Schema>> {
  const chunks = readChunks(request, (size) => refuseOversized(size, maxBytes));
  const value = jsonIn(await collectBytes(chunks));
  if (nestsDeeperThan(value, MAX_JSON_DEPTH)) {
    throw new Problem(400, `The body is nested more than ${MAX_JSON_DEPTH} levels deep.`);
  }
  return parseInput(schema, value);
}

/** The request's query, checked against the schema. An empty parameter counts as absent. */
export function readQuery<Schema extends z.ZodType>(
  request: Request,
  schema: Schema,
): z.output<Schema> {
  const given = [...new URL(request.url).searchParams].filter(([, value]) => value !== "");
  return parseInput(schema, Object.fromEntries(given));
}

export function readIdempotencyKey({ headers }: Request): string | undefined {
  const key = headers.get(IDEMPOTENCY_KEY_HEADER) ?? undefined;
  if (key === undefined || (key !== "" && key.length <= MAX_KEY_CHARS)) return key;
  throw new Problem(400, `An idempotency key must have 1 to ${MAX_KEY_CHARS} characters.`);
}

export function readTimeZone({ headers }: Request): string | undefined {
  const name = headers.get(TIME_ZONE_HEADER);
  const timeZone = name ? canonicalTimeZone(name) : undefined;
  // A browser may have a zone that this server lacks, and its person could do nothing about that.
  if (!name || timeZone || headers.has(PERSON_HEADER)) return timeZone;
  throw new Problem(400, "Skein-Time-Zone must name a time zone, such as Europe/Berlin.");
}

function jsonIn(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(utf8.decode(bytes).trim() || "{}");
  } catch (error) {
    throw new Problem(400, `The body is not valid JSON in utf-8: ${errorMessage(error)}`);
  }
}

/** `checkSize` is called with the stated size before reading, then with the size read so far. */
export async function* readChunks(
  { headers, body }: Request,
  checkSize: (size: number) => void,
): AsyncGenerator<Uint8Array, void> {
  checkSize(Number(headers.get("content-length")));
  let size = 0;
  // Cancelling the body would close the connection before the refusal is sent.
  for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
    checkSize((size += chunk.length));
    yield chunk;
  }
}

function refuseOversized(size: number, maxBytes: number): void {
  if (size <= maxBytes) return;
  throw new Problem(413, `The body is over ${maxBytes.toLocaleString("en-US")} bytes.`);
}
