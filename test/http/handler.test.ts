import { expect, test, vi } from "vitest";
import { publicRoute } from "@/app/api/_http/handler";
import { setSkeinResolver, type Skein } from "@/lib/host/current-skein";

test("an unexpected error answers 500 and logs where it happened, but not what it quoted", async () => {
  const log = vi.fn();
  setSkeinResolver(() => ({ url: "http://localhost", log }) as unknown as Skein);
  const GET = publicRoute({ summary: "Break" }, function brokenHandler() {
    throw new TypeError("Failed query, params: private words\n    at more private words");
  });

  const response = await GET(new Request("http://localhost/api/sessions/chat1"), {
    params: Promise.resolve({}),
  });

  expect(response.status).toBe(500);
  expect(response.headers.get("content-type")).toBe("application/problem+json");
  expect(log).toHaveBeenCalledExactlyOnceWith("request.failed", {
    route: "Break",
    sessionId: "chat1",
    error: "TypeError",
    at: expect.stringMatching(/^brokenHandler /),
  });
  expect(JSON.stringify(log.mock.calls) + (await response.text())).not.toContain("private words");
});
