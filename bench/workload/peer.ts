import { existsSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "@/e2e/support/process";
import { program, type Contender } from "./contenders";

const PACKAGES = join(ROOT, "bench", "node_modules");

/** Built among the peers' packages, since a program finds its imports from where it is. */
export async function peer(name: string, source: string): Promise<Contender> {
  if (!existsSync(join(PACKAGES, "deepagents"))) {
    throw new Error("The peers are not installed. Run `npm ci` in bench/, on Node 22 or later.");
  }
  const outfile = join(PACKAGES, ".cache", `${source}.mjs`);
  await build({
    entryPoints: [join(ROOT, "bench", "peers", `${source}.ts`)],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
  });
  return program(name, outfile);
}
