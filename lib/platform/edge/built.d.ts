// The modules that edge/modules.js makes while it bundles the worker.
declare module "built:routes" {
  /** Each route.ts under app/, by its folder, such as `/api/sessions/[id]`. */
  const routes: Record<string, () => Promise<Record<string, unknown>>>;
  export default routes;
}

declare module "built:pages" {
  const pages: { fetch(request: Request, env: object, context: object): Promise<Response> };
  export default pages;
}

declare module "built:migrations" {
  const migrations: import("drizzle-orm/migrator").MigrationMeta[];
  export default migrations;
}

// A library's bindings hold one instance of its WebAssembly, so each call makes a new set of them.
declare module "built:anydoc" {
  export default function bindings(): typeof import("@firecrawl/anydoc-wasm");
}

declare module "built:liteparse" {
  export default function bindings(): typeof import("@llamaindex/liteparse-wasm");
}

declare module "built:minijinja" {
  export default function bindings(): typeof import("minijinja-js/dist/web/minijinja_js.js");
}

declare module "built:*.wasm" {
  const compiled: WebAssembly.Module;
  export default compiled;
}
