import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { startSite } from "@/e2e/support/web";
import { discardUnreadBody } from "@/lib/platform/node/http/unread-body";

test("a connection serves its next request after a body was refused half way", async () => {
  const site = await startSite((request, response) => {
    discardUnreadBody(request, response);
    // One chunk, read as a route reads it.
    void request[Symbol.asyncIterator]()
      .next()
      .then(() => response.end(`Answer to ${request.url}`));
  });
  onTestFinished(site.close);
  const socket = connect(site.port, "127.0.0.1");
  await once(socket, "connect");
  socket.write(
    `POST /first HTTP/1.1\r\nHost: a\r\nContent-Length: 5000000\r\n\r\n${"x".repeat(5e6)}`,
  );
  socket.write("GET /second HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n");
  expect(await text(socket)).toContain("Answer to /second");
});
