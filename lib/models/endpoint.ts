import type { Protocol } from "@/lib/domain/models";
import { required } from "@/lib/util/assert";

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

export function isOpenRouter({ name, url }: ModelEndpoint): boolean {
  return name === "openrouter" || url.host === "openrouter.ai";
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

/** What its provider calls a model that has already been matched to a connection. */
export function modelIdOf(name: string): string {
  return required(splitModelName(name), "a model with a connection has it in its name").modelId;
}
