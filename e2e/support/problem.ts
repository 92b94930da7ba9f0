import { expect } from "@playwright/test";

/** The answer is a problem document with this status, whose detail names the cause. */
export async function expectProblem(answer: Promise<Response>, status: number, cause: RegExp) {
  const response = await answer;
  expect(response.status).toBe(status);
  expect(response.headers.get("content-type")).toBe("application/problem+json");
  expect(response.headers.get("cache-control")).toBe("no-store");
  expect(await response.json()).toMatchObject({ status, detail: expect.stringMatching(cause) });
}
