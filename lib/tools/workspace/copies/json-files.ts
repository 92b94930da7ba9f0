import type { FileStore } from "../file-store";

/** For a file that only `writeJson` writes. Undefined if there is none. */
export async function readJson<Value>(store: FileStore, place: string): Promise<Value | undefined> {
  if (!(await store.stat(place))) return undefined;
  return JSON.parse(new TextDecoder().decode(await store.read(place, Infinity))) as Value;
}

export function writeJson(store: FileStore, place: string, value: object): Promise<void> {
  return store.write(place, new TextEncoder().encode(JSON.stringify(value)));
}
