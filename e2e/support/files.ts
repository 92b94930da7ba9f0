import * as fs from "node:fs";

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

/** How many processes run under this name, as `exec -a` gives it. Linux only. */
export function processesNamed(name: string) {
  return fs.readdirSync("/proc").filter((id) => {
    try {
      return /^\d+$/.test(id) && fs.readFileSync(`/proc/${id}/cmdline`, "utf8").startsWith(name);
    } catch {
      return false;
    }
  }).length;
}
