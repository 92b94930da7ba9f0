import { expect } from "@playwright/test";
import type { TestServer } from "./server";

/** Waits until no work is under way in a session or beneath it. */
export function rests({ json }: Pick<TestServer, "json">, id: string) {
  return expect
    .poll(() => json(`/api/sessions/${id}`), { intervals: [50], timeout: 45_000 })
    .toMatchObject({ busy: false });
}
