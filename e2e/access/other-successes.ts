// Some operations never succeed in routes.spec.ts, such as signing in. Whichever spec makes one
// succeed holds that answer against the OpenAPI document.
import { expect, type BrowserContext } from "@playwright/test";
import { faultsIn, templateOf, type RealAnswer } from "./openapi";
import { ROUTE_TABLE } from "./route-table";

const IN_TABLE = new Set(
  Object.entries(ROUTE_TABLE)
    .filter(([, { statuses }]) => Object.values(statuses).some((status) => status < 400))
    .map(([name]) => name.split(" ", 2).join(" ").replaceAll("[", "{").replaceAll("]", "}")),
);

/** `read` gives undefined if the body is gone. */
async function check(head: Omit<RealAnswer, "body">, read: () => Promise<string | undefined>) {
  const { method, path, status, type } = head;
  const template = templateOf(path);
  const isOperation = template && method !== "HEAD" && method !== "OPTIONS";
  if (status >= 400 || !isOperation || IN_TABLE.has(`${method} ${template}`)) return;
  const body = type?.includes("json") ? await read() : "";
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
