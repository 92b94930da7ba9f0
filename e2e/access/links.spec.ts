import { expect, test } from "@playwright/test";
import { byAgent, delegate, finish, heldAt, opensWith } from "../support/agents";
import { gate, startModel, type Script, type ScriptedModel } from "../support/model";
import { addPerson, type TestPerson } from "../support/people";
import { expectProblem } from "../support/problem";
import { endProcesses } from "../support/process";
import { bearer, startServer, type TestServer } from "../support/server";
import { storedText } from "../support/storage";
import { rests } from "../support/waiting";
import { tap } from "./tap";

let script: Script;
let model: ScriptedModel;
let server: TestServer;
let owner: TestPerson;
let member: TestPerson;

test.beforeAll(async () => {
  model = await startModel((request) => script(request));
  server = await startServer({ env: model.env });
  [owner, member] = await Promise.all([addPerson(server), addPerson(server)]);
});
test.beforeEach(() => void (script = () => "Hello."));
test.afterEach(() => expect(model.faults.splice(0)).toEqual([]));
test.afterAll(async () => {
  await endProcesses();
  await model.close();
});

const at = (id: string, rest = "") => `/api/sessions/${id}${rest}`;
const share = (id: string, terms: object = {}, by = owner) =>
  by.json(at(id, "/shares"), { body: { audience: "public", ...terms } });
const read = async (token: string, path: string) =>
  (await server.request(path, { headers: bearer(token) })).json();

async function startChat(by = owner) {
  const { id } = await by.json("/api/sessions", { body: { title: "Plans" } });
  await by.json(at(id, "/messages"), { body: { text: "Begin." } });
  return id as string;
}

interface Shared {
  id: string;
  creator: TestPerson;
  links: { id: string }[];
}

const ENDINGS: Record<string, (shared: Shared) => Promise<unknown>> = {
  "revoking it": ({ creator, links }) =>
    Promise.all(links.map(({ id }) => creator.api(`/api/shares/${id}`, { method: "DELETE" }))),
  "deleting its chat": ({ creator, id }) => creator.api(at(id), { method: "DELETE" }),
  "removing its creator": ({ creator }) =>
    server.api(`/api/people/${creator.id}`, { method: "DELETE" }),
  "making its creator a viewer": ({ creator }) =>
    server.api(`/api/people/${creator.id}`, { method: "PATCH", body: { role: "viewer" } }),
  "turning public links off": () => setPublicLinks(false),
};

const setPublicLinks = (publicLinks: boolean) =>
  server.json("/api/sharing", { method: "PUT", body: { publicLinks } });

async function watch(id: string, token: string) {
  const stream = await tap(server, at(id, "/events"), bearer(token));
  expect(stream).toMatchObject({ status: 200, open: true });
  return stream;
}

async function expectClosed(id: string, token: string, stream: { open: boolean }) {
  await expect.poll(() => stream.open).toBe(false);
  for (const rest of ["", "/messages", "/children", "/events"]) {
    await expectProblem(server.request(at(id, rest), { headers: bearer(token) }), 401, /revoked/);
  }
  const page = await tap(server, `/share/${token}`);
  expect(page.status).toBe(404);
  expect(page.text).toContain("no-store");
  expect(page.text).not.toContain("Plans");
  await expectProblem(member.api("/api/shares/continue", { body: { token } }), 404, /not work/);
}

for (const [ending, end] of Object.entries(ENDINGS)) {
  test(`${ending} closes a link's page, data and open streams, live or frozen`, async () => {
    const creator = await addPerson(server);
    const id = await startChat(creator);
    const links = [await share(id, {}, creator), await share(id, { live: false }, creator)];
    const streams = await Promise.all(links.map(({ token }) => watch(id, token)));

    await end({ id, creator, links });

    await Promise.all(links.map(({ token }, index) => expectClosed(id, token, streams[index]!)));
    await setPublicLinks(true);
  });
}

test("expiry closes an open stream by itself, and the list says so", async () => {
  const id = await startChat();
  const expiresAt = Date.now() + 3_000;
  const { token } = await share(id, { expiresAt: new Date(expiresAt).toISOString() });
  const lasting = await watch(id, (await share(id, { expiresAt: 2 * expiresAt })).token);

  await expectClosed(id, token, await watch(id, token));

  expect(Date.now()).toBeGreaterThanOrEqual(expiresAt);
  expect(lasting.open).toBe(true);
  const { shares } = await owner.json(at(id, "/shares"));
  expect(shares.map(({ lapse }: any) => lapse)).toEqual([null, "expired"]);
});

test("while public links are off none can be made, and a team link lasts as long as its visitor's sign-in", async () => {
  const id = await startChat();
  const visitor = await addPerson(server, "viewer");
  const made = await owner.json(at(id, "/shares"), { body: {} });
  expect(made).toMatchObject({
    audience: "team",
    detail: "conversation",
    live: true,
    expiresAt: null,
  });
  expect(made.url).toBe(`${server.url}/share/${made.token}`);

  await setPublicLinks(false);
  await expectProblem(
    owner.api(at(id, "/shares"), { body: { audience: "public" } }),
    403,
    /turned public links off/,
  );
  const stream = await tap(server, at(id, "/events"), {
    ...bearer(made.token),
    cookie: visitor.cookie,
  });
  await setPublicLinks(true);
  expect(stream).toMatchObject({ status: 200, open: true });

  await visitor.api("/api/auth/sign-out", { body: {} });
  await expect.poll(() => stream.open).toBe(false);
});

test("bad terms are refused with their cause, and a token can be neither altered nor read from the data", async () => {
  const id = await startChat();
  const ask = (body: object) => owner.api(at(id, "/shares"), { body });
  await expectProblem(ask({ expiresAt: 1 }), 400, /expiresAt: must be in the future/);
  await expectProblem(ask({ expiresAt: "tomorrow" }), 400, /expiresAt: must be an ISO 8601/);
  await expectProblem(ask({ audience: "world" }), 400, /audience/);

  const { token } = await share(id);
  const altered = token.slice(0, -1) + (token.endsWith("0") ? "1" : "0");
  await expectProblem(server.request(at(id), { headers: bearer(altered) }), 401, /token/);
  const stored = storedText(server);
  expect(stored).toContain(id);
  expect(stored + server.output).not.toContain(token);
});

test("a link says that tokens are estimated, but not what they cost", async () => {
  const replies = [{ text: "Half of it", cut: true } as const];
  script = () => replies.pop() ?? "Hello.";
  const id = await startChat();
  await rests(server, id);
  const { token } = await share(id);
  expect((await read(token, at(id))).usage).toMatchObject({ estimatedCalls: 1, cost: null });
});

test("a message id from another chat is not found in one's own", async () => {
  const [theirs, own] = [await startChat(), await startChat(member)];
  await rests(server, theirs);
  const quiet = await owner.json(at(theirs, "/messages"), {
    body: { text: "Later", mode: "quiet" },
  });

  await expectProblem(
    member.api(at(own, `/messages/${quiet.id}`), { method: "DELETE" }),
    404,
    /no message/,
  );

  const { messages } = await owner.json(at(theirs, "/messages"));
  expect(messages.at(-1)).toMatchObject({ text: "Later", pending: true });
});

test("a frozen link answers the same for ever, also after a restart, while a live one follows", async () => {
  const held = gate();
  script = byAgent({
    chat: opensWith(delegate("Quick", "Slow")),
    Quick: () => finish("Early."),
    Slow: heldAt(held, "Looking", finish("Late.")),
  });
  const id = await startChat();
  await held.reached;
  await expect
    .poll(async () => JSON.stringify(await owner.json(at(id, "/messages"))))
    .toContain("Reports read: 1");
  const [live, frozen] = [await share(id), await share(id, { live: false })];
  const slowId = (await owner.json(at(id, "/children"))).children.find(
    ({ label }: any) => label === "Slow",
  ).id;
  const everything = (token: string) =>
    Promise.all(
      [id, slowId].flatMap((one) =>
        ["", "/children", "/messages?view=all", "/messages?before=999"].map((rest) =>
          read(token, at(one, rest)),
        ),
      ),
    );
  const before = await everything(frozen.token);
  expect(before[1].children).toMatchObject([
    { status: "completed", result: { summary: "Early." } },
    { status: "running", result: null, workingSince: null },
  ]);

  held.open();
  await owner.json(at(id), { method: "PATCH", body: { title: "Renamed" } });
  const later = await owner.json(at(id, "/children"), { body: { task: "Your job: Quick." } });
  await rests(server, id);
  await owner.json(at(id, "/messages"), { body: { text: "Unread", mode: "quiet" } });
  expect(await everything(frozen.token)).toEqual(before);
  await server.restart();

  expect(await everything(frozen.token)).toEqual(before);
  await expectProblem(
    server.request(at(later.id), { headers: bearer(frozen.token) }),
    404,
    /no session/,
  );
  expect((await read(live.token, at(slowId))).status).toBe("completed");
  expect((await read(live.token, at(id))).title).toBe("Renamed");
});

for (const detail of ["conversation", "full"]) {
  test(`a chat continued from a ${detail} link goes on alone, and runs no call that it copied`, async () => {
    script = byAgent({
      chat: (request) => {
        if (request.lastUser.endsWith("And now?")) return "Now this.";
        if (request.notices.length === 0) return opensWith(delegate("Survey"))(request);
        return { reasoning: "Unsure.", calls: [["ask_user", { question: "Which one?" }]] };
      },
      Survey: () => finish("Found it."),
    });
    const id = await startChat();
    await expect.poll(async () => (await owner.json(at(id))).status).toBe("waiting");
    await owner.json(at(id, "/messages"), { body: { text: "An aside.", mode: "quiet" } });
    const { token } = await share(id, { detail });

    const copy = await member.json("/api/shares/continue", { body: { token } });
    await owner.api(at(id), { method: "DELETE" });
    await member.json(at(copy.id, "/messages"), { body: { text: "And now?" } });
    await rests(server, copy.id);

    expect(copy).toMatchObject({
      title: "Plans",
      ownerId: member.id,
      visibility: "private",
      status: "idle",
    });
    expect((await member.json(at(copy.id, "/messages"))).messages.at(-1).text).toBe("Now this.");
    expect((await member.json(at(copy.id, "/children"))).children).toEqual([]);
    const { raw, called } = model.requests.at(-1)!;
    expect(called).toEqual(["delegate", "ask_user"]);
    for (const shown of ["Begin.", "Found it.", "An aside."]) expect(raw).toContain(shown);
    expect(raw.includes("Which one?")).toBe(detail === "full");
    await expectProblem(owner.api(at(copy.id)), 404, /no session/);
  });
}
