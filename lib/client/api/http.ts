import { isJsonObject } from "@/lib/util/json";
import { Problem } from "@/lib/util/problem";
import { humanizeValidationError } from "./validation-error";

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** Longer than the slowest route, which is the test of a model. */
const TIMEOUT_MS = 90_000;

/** Calls the API. Every failure is thrown as a Problem whose message is fit to show. */
export async function request<Answer = void>(
  method: Method,
  path: string,
  body?: object,
  shareToken?: string,
): Promise<Answer> {
  const response = await send(method, path, body, shareToken);
  if (response.status === 204) return undefined as Answer;
  return (await response.json().catch(() => throwUnreadable(response))) as Answer;
}

/** Like `request`, for a response that is a file. */
export async function requestBytes(path: string): Promise<Uint8Array> {
  const response = await send("GET", path);
  return new Uint8Array(await response.arrayBuffer().catch(() => throwUnreadable(response)));
}

async function send(
  method: Method,
  path: string,
  body?: object,
  shareToken?: string,
): Promise<Response> {
  const isFile = body instanceof Blob;
  const response = await fetch(`/api${path}`, {
    method,
    signal: AbortSignal.timeout(TIMEOUT_MS),
    headers: {
      ...bearerHeaders(shareToken),
      ...(body && !isFile && { "content-type": "application/json" }),
    },
    ...(body && { body: isFile ? body : JSON.stringify(body) }),
  }).catch((cause: unknown) => {
    throw new Problem(503, "Skein cannot be reached. Check your connection.", { cause });
  });
  if (response.ok) return response;

  // A proxy in front of the server may answer with a page of its own.
  const answer: unknown = await response.json().catch(() => undefined);
  if (isJsonObject(answer) && typeof answer.detail === "string") {
    // An error about an uploaded file keeps the field names that the file itself uses.
    throw new Problem(
      response.status,
      isFile ? answer.detail : humanizeValidationError(answer.detail),
    );
  }
  return throwUnreadable(response);
}

function throwUnreadable({ status }: Response): never {
  throw new Problem(502, `Skein's answer could not be read (status ${status}).`);
}

export function sessionPath(id: string): string {
  return `/sessions/${encodeURIComponent(id)}`;
}

export function bearerHeaders(shareToken: string | undefined): Record<string, string> {
  return shareToken === undefined ? {} : { authorization: `Bearer ${shareToken}` };
}
