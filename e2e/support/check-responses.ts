// Holds every successful response that any spec receives against the OpenAPI document.
import { expect, type BrowserContext } from "@playwright/test";
import { faultsIn, hasJsonSchema, templateOf, type RealAnswer } from "./openapi";

/** `read` gives undefined if the body is gone. */
async function check(head: Omit<RealAnswer, "body">, read: () => Promise<string | undefined>) {
  const { method, path, status } = head;
  const template = templateOf(path);
  const isOperation = template && method !== "HEAD" && method !== "OPTIONS";
  if (status >= 400 || !isOperation) return;
  const body = hasJsonSchema(head) ? await read() : "";
  if (body !== undefined) expect.soft(faultsIn({ ...head, body })).toEqual([]);
}

export async function checkFetched(method: string, path: string, response: Response) {
  if (response.redirected) return;
  const { status, headers } = response;
  const head = { method, path, status, type: headers.get("content-type") };
  await check(head, () => response.clone().text());
}

export function checkAnswersTo(context: BrowserContext) {
  context.on("response", (response) => {
    const head = {
      method: response.request().method(),
      path: new URL(response.url()).pathname,
      status: response.status(),
      type: response.headers()["content-type"] ?? null,
    };
    // A page that has moved on has dropped the body.
    void check(head, () => response.text().catch(() => undefined));
  });
}
