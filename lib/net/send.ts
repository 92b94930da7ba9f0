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

/** The system's code for a broken exchange, which `fetch` hides among causes. */
export function networkErrorCode(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return "code" in error && typeof error.code === "string"
    ? error.code
    : networkErrorCode(error.cause);
}

/** In our own words, since a library's may quote a header or a proxy's password. */
export function describeNetworkError(error: unknown): string {
  const code = networkErrorCode(error);
  return code ? (CAUSES[code] ?? `the connection failed (${code})`) : "the connection failed";
}
