import type { Protocol } from "@/lib/domain/models";

/** Where one call goes. */
export interface ModelEndpoint {
  /** The connection's name. */
  name: string;
  protocol: Protocol;
  /** The base address, which the protocol adds its path to. */
  url: URL;
  /** Empty if the endpoint needs none. */
  apiKey: string;
}

/** Keeps the base's query, which some gateways need. */
export function withPath(base: URL, path: string): URL {
  const url = new URL(base);
  url.pathname = url.pathname.replace(/\/$/, "") + path;
  return url;
}

/** `connection/model`, where the model's id may hold slashes of its own. */
export function splitModelName(name: string): { connection: string; modelId: string } | null {
  const slash = name.indexOf("/");
  if (slash < 1 || slash === name.length - 1) return null;
  return { connection: name.slice(0, slash), modelId: name.slice(slash + 1) };
}

/** A shorter key is a placeholder, and hiding it would garble ordinary words. */
const MIN_SECRET_CHARS = 4;
const KEY_FRAGMENT_CHARS = 12;

/** Hides each word that holds the key or a long fragment of it, as an endpoint may echo either. */
export function redactKey(text: string, apiKey: string): string {
  if (apiKey.length < MIN_SECRET_CHARS) return text;
  const size = Math.min(KEY_FRAGMENT_CHARS, apiKey.length);
  const parts = Array.from({ length: apiKey.length - size + 1 }, (_, at) =>
    apiKey.slice(at, at + size),
  );
  return text.replace(/\S+/g, (word) =>
    parts.some((part) => word.includes(part)) ? "[hidden]" : word,
  );
}
