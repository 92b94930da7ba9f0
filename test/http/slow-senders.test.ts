import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { startSite } from "@/e2e/support/web";
import { dropIfSlow } from "@/lib/platform/node/http/slow-senders";

test("a body that does not come is dropped, while an upload has longer", async () => {
  let requests = 0;
  const site = await startSite((request, response) => {
    dropIfSlow(request, response, 1);
    requests++;
    request.resume().on("end", () => response.end("Whole"));
  });
  onTestFinished(site.close);
  function begin(path: string) {
    const socket = connect(site.port, "127.0.0.1");
    socket.write(
      `POST ${path} HTTP/1.1\r\nHost: a\r\nConnection: close\r\nContent-Length: 2\r\n\r\n{`,
    );
    return socket;
  }
  const upload = begin("/api/uploads?name=a");
  await expect.poll(() => requests).toBe(1);
  expect(await text(begin("/api/sessions"))).toMatch(/^HTTP\/1.1 408/);
  upload.write("}");
  expect(await text(upload)).toContain("Whole");
});
