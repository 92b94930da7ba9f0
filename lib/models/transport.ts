export interface PostRequest {
  url: URL;
  headers: Record<string, string>;
  /** Bytes, because a string held for the whole call burdens the garbage collector. */
  body: Uint8Array<ArrayBuffer>;
}

export type ResponseHeaders = Record<string, string | string[] | undefined>;

/** Callbacks, since a promise or a stream for each chunk costs more than reading it does. */
interface Receiver {
  onHead(status: number, headers: ResponseHeaders): void;
  /** The next part of the body, decoded as UTF-8. */
  onText(text: string): void;
  onEnd(): void;
  /** The exchange broke. The error keeps the system's `code`, if there is one. */
  onFailure(error: Error): void;
}

/**
 * Sends one request, and returns a function that hangs up. It sets no deadline on the answer, and
 * follows no redirect, which would take the key to another address. Only `onFailure` may be called
 * before it returns.
 */
export type ModelTransport = (post: PostRequest, receiver: Receiver) => () => void;
