// `npm run bench`: builds what is stale, then bundles the benchmarks' TypeScript and runs it.
import { join } from "node:path";
import { buildAll } from "../scripts/build.js";
import { ROOT } from "../scripts/run.js";

await buildAll();

// As deep as e2e/support, whose helpers find the checkout from where they are.
const outdir = join(ROOT, "dist", "bench");
const esbuild = await import("esbuild");
await esbuild.build({
  absWorkingDir: ROOT,
  entryPoints: ["bench/main.ts", "bench/programs/*.ts"],
  entryNames: "[name]",
  outdir,
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
});
await esbuild.stop();
await import(join(outdir, "main.js"));
