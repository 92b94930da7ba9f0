export type Anydoc = typeof import("@firecrawl/anydoc-wasm");
export type Liteparse = typeof import("@llamaindex/liteparse-wasm");

/** The WebAssembly that reads documents. Each platform loads it, and replaces it after a trap. */
export interface Libraries {
  anydoc(): Promise<Anydoc>;
  liteparse(): Promise<Liteparse>;
}
