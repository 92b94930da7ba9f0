import { join } from "node:path";
import { ROOT } from "@/e2e/support/process";

/** Where bench/run.js has put a file of bench/programs. */
export const programFile = (name: string): string => join(ROOT, "dist", "bench", `${name}.js`);
