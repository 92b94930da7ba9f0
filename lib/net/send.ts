import { errorCode } from "@/lib/util/problem";

export interface OutgoingRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array<ArrayBuffer>;
  signal?: AbortSignal;
}

/** Sends one request through the platform. It follows no redirect, and decompresses the body. */
export type SendRequest = (url: URL, request: OutgoingRequest) => Promise<Response>;

const CAUSES: Record<string, string> = {
  ENOTFOUND: "its name was not found",
  EAI_AGAIN: "its name could not be looked up",
  ECONNREFUSED: "it refused the connection",
  ECONNRESET: "it dropped the connection",
  UND_ERR_SOCKET: "it dropped the connection",
  UND_ERR_CONNECT_TIMEOUT: "it did not take the connection in time",
};

/** In our own words, since a library's may quote a header or a proxy's password. */
export function describeNetworkError(error: unknown): string {
  const code = errorCode(error);
  return code ? (CAUSES[code] ?? `the connection failed (${code})`) : "the connection failed";
}
