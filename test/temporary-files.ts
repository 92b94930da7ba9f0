import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Vitest kills its workers, so they cannot remove their own temporary files. */
export default function setup() {
  const outer = tmpdir();
  const folder = mkdtempSync(join(outer, "skein-"));
  // As open as the system's, for programs that run as another user.
  chmodSync(folder, 0o1777);
  process.env.TMPDIR = folder;
  return () => {
    // The planted bugs start Vitest again in the same process.
    process.env.TMPDIR = outer;
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };
}
