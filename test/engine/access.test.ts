import { expect, test } from "vitest";
import { OPERATOR, type Person, type Principal, type TeamRole } from "@/lib/domain/principal";
import { brief, startSkein } from "./harness";

function person(name: string, role: TeamRole, isFirstAdmin = false): Person {
  return { kind: "person", id: name, name, role, isFirstAdmin };
}

const OWNER = person("Owner", "member");
const MEMBER = person("Member", "member");
const VIEWER = person("Viewer", "viewer");
const ADMIN = person("Admin", "admin");
const FIRST_ADMIN = person("First admin", "admin", true);
const DEMOTED_OWNER = { ...OWNER, role: "viewer" } as const;

const statusOf = (attempt: Promise<unknown>) =>
  attempt.then(
    () => 200,
    (error) => error.status,
  );

test.each([
  // Who, whose chat, its visibility, and the status of reading, writing and deleting.
  ["its owner", OWNER, OWNER, "private", [200, 200, 200]],
  ["the operator", OPERATOR, OWNER, "private", [200, 200, 200]],
  ["a member", MEMBER, OWNER, "private", [404, 404, 404]],
  ["a viewer", VIEWER, OWNER, "private", [404, 404, 404]],
  ["the first admin", FIRST_ADMIN, OWNER, "private", [404, 404, 404]],
  ["an owner who is now a viewer", DEMOTED_OWNER, OWNER, "private", [200, 403, 403]],
  ["a member, of a team chat", MEMBER, OWNER, "team", [200, 200, 403]],
  ["an admin, of a team chat", ADMIN, OWNER, "team", [200, 200, 403]],
  ["a viewer, of a team chat", VIEWER, OWNER, "team", [200, 403, 403]],
  ["the first admin, of the operator's chat", FIRST_ADMIN, OPERATOR, "private", [200, 200, 200]],
  ["another admin, of the operator's chat", ADMIN, OPERATOR, "private", [404, 404, 404]],
] as const)("the rights of %s", async (_, who: Principal, owner, visibility, rights) => {
  const [read, write, remove] = rights;
  const skein = await startSkein();
  const sessions = skein.sessions();
  const chat = await skein.newChat({ visibility }, owner);
  const pending = await chat.send("Pending", "quiet");
  const child = await chat.start("A");

  const listed = (await skein.engine().chatList.list(who, { limit: 10 })).sessions.map(
    ({ id }) => id,
  );
  expect(listed.includes(chat.id)).toBe(read === 200);
  // Another's words are only the owner's to take back.
  expect(await statusOf(sessions.withdraw(who, chat.id, pending.id))).toBe(remove);
  expect(await statusOf(skein.chats().update(who, chat.id, { title: "Mine" }))).toBe(write);
  for (const { id } of [chat, child]) {
    expect({
      get: await statusOf(sessions.get(who, id)),
      messages: await statusOf(sessions.messages(who, id, { view: "agent", limit: 1 })),
      children: await statusOf(sessions.children(who, id)),
      watch: await statusOf(sessions.watch(who, id)),
    }).toEqual({ get: read, messages: read, children: read, watch: read });
    expect({
      send: await statusOf(sessions.send(who, id, { text: "Hi" })),
      start: await statusOf(sessions.startChild(who, id, brief("B"))),
      stop: await statusOf(sessions.stop(who, id, "tree")),
      resume: await statusOf(sessions.resume(who, id)),
    }).toEqual({ send: write, start: write, stop: write, resume: write });
  }
  expect(await statusOf(skein.chats().remove(who, chat.id))).toBe(remove);
});

test("a viewer cannot make a chat", async () => {
  const { newChat } = await startSkein();
  expect(await statusOf(newChat({}, VIEWER))).toBe(403);
});

test("a message id counts only in the session that was authorised", async () => {
  const { chat, newChat, sessions } = await startSkein();
  const { id } = await chat.send("Mine", "quiet");
  const own = await newChat({}, MEMBER);
  expect(await statusOf(sessions().withdraw(MEMBER, own.id, id))).toBe(404);
  await sessions().send(MEMBER, own.id, { id, text: "Theirs", mode: "quiet" });
  expect([await chat.texts(), await own.texts()]).toEqual([["Mine"], ["Theirs"]]);
});
