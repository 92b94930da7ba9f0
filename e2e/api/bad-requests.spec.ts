import { expect, test } from "@playwright/test";
import { MAX_BODY_BYTES } from "../../lib/domain/limits";
import { expectProblem } from "../support/problem";
import { endProcesses } from "../support/process";
import { startServer, type ApiInit, type TestServer } from "../support/server";

let server: TestServer;
test.beforeAll(async () => (server = await startServer()));
test.afterAll(endProcesses);

const createChat = (body: ApiInit["body"]) =>
  server.api("/api/sessions", { body, duplex: "half" } as ApiInit);

test("a body that is not JSON, or not what the route takes, is refused with the cause", async () => {
  await expectProblem(createChat('{"title": '), 400, /not valid JSON/);
  await expectProblem(createChat(Buffer.from('{"title":"é"}', "latin1")), 400, /utf-8/);
  await expectProblem(createChat("[".repeat(50_000) + "]".repeat(50_000)), 400, /nested/);
  await expectProblem(createChat({ title: 7 }), 400, /^title: /);
});

test("an empty body, and JSON saved with a byte-order mark and CRLF, are accepted", async () => {
  expect((await createChat("")).status).toBe(201);
  const saved = await createChat('\ufeff{\r\n  "title": "Plans"\r\n}\r\n');
  expect(await saved.json()).toMatchObject({ title: "Plans" });
});

test("the size limit is exact, whether or not the body's length is declared", async () => {
  const atLimit = "{}".padEnd(MAX_BODY_BYTES);
  for (const send of [(text: string) => text, (text: string) => new Blob([text]).stream()]) {
    expect((await createChat(send(atLimit))).status).toBe(201);
    await expectProblem(createChat(send(`${atLimit} `)), 413, /over 2,000,000 bytes/);
    await expectProblem(createChat(send(atLimit.repeat(5))), 413, /over 2,000,000 bytes/);
  }
});

test("a stranger cannot have a large body parsed", async () => {
  const body = "[".repeat(16_001);
  await expectProblem(server.api("/api/auth/sign-in", { body }), 413, /over 16,000 bytes/);
});

test("an unknown route answers a problem, not a page", async () => {
  await expectProblem(server.api("/api/no/such/thing"), 404, /no route \/api\/no\/such\/thing/);
});

test("a path that cannot be decoded is refused with the cause", async () => {
  for (const path of ["/api/sessions/%E0", "/api/sessions/50%/messages", "/s/%E0"]) {
    await expectProblem(server.api(path), 400, /percent-encoding/);
  }
});
