import { describe, expect, test } from "vitest";
import { mayRead } from "@/lib/access/policy";
import { OPERATOR, type Principal } from "@/lib/domain/principal";
import { newChild } from "@/lib/domain/requests";
import type { Shelf } from "@/lib/domain/session";
import {
  BROKEN,
  delegateAll,
  done,
  eventually,
  gate,
  inTurn,
  labels,
  listenTo,
  problem,
  startSkein,
} from "./harness";
import { addPerson } from "./harness/team";

async function startTeam(...settings: Parameters<typeof startSkein>) {
  const skein = await startSkein(...settings);
  const owner = await addPerson(skein, "Owner");
  const guest = await addPerson(skein, "Guest");
  const viewer = await addPerson(skein, "Viewer", "viewer");
  const list = async (who: Principal, shelf?: Shelf) =>
    (await skein.engine().chatList.list(who, { limit: 10, shelf })).sessions;
  const follow = (who: Principal) => listenTo(skein.engine().chatList.watch(who));
  return { ...skein, owner, guest, viewer, list, follow };
}

describe("who sees a chat", () => {
  test("the list agrees with the policy", async () => {
    const { owner, guest, viewer, newChat, list } = await startTeam();
    await newChat({}, owner);
    await newChat({ memberIds: [guest.id] }, owner);
    await newChat({ visibility: "team" }, owner);
    const all = await list(owner);
    for (const [who, count] of [
      [guest, 2],
      [viewer, 1],
    ] as const) {
      expect(await list(who)).toEqual(all.filter((chat) => mayRead(who, chat)));
      expect(await list(who)).toHaveLength(count);
    }
  });

  test("only the owner opens it, and only to people in the team", async () => {
    const { owner, guest, newChat, chats } = await startTeam();
    const { id } = await newChat({ memberIds: [guest.id] }, owner);
    await expect(chats().update(guest, id, { visibility: "team" })).rejects.toMatchObject(
      problem(403, /owner/),
    );
    await expect(chats().update(owner, id, { memberIds: ["nobody"] })).rejects.toMatchObject(
      problem(400, /"nobody"/),
    );
  });
});

describe("marks", () => {
  test("unread and mention marks are each person's own, and outlive a restart", async () => {
    const { owner, guest, viewer, newChat, sessions, engine, list, restart } = await startTeam();
    const { id } = await newChat({ visibility: "team", answers: "mentioned" }, owner);
    await sessions().send(owner, id, { text: "Have a look, @guest." });
    await restart();
    expect(await list(owner)).toMatchObject([{ unread: false, mentioned: false }]);
    expect(await list(guest)).toMatchObject([{ unread: true, mentioned: true }]);
    expect(await list(viewer)).toMatchObject([{ unread: true, mentioned: false }]);

    await engine().chatList.mark(guest, id, { read: true });
    await engine().chatList.mark(guest, id, { shelf: "pinned" });
    expect(await list(guest)).toMatchObject([{ unread: false, mentioned: false }]);
    expect(await list(viewer)).toMatchObject([{ unread: true }]);
  });

  test("a mark leads to each unread mention in turn, and stays until its session is seen", async () => {
    const { owner, guest, newChat, sessions, engine, list } = await startTeam({
      chat: "Noted.",
      A: done("a"),
    });
    const chat = await newChat({ visibility: "team", answers: "mentioned" }, owner);
    const child = await sessions().startChild(
      owner,
      chat.id,
      newChild.parse({ label: "A", task: "Do A." }),
    );
    await chat.rests();
    const inChild = await sessions().send(owner, child.id, { text: "@Guest, is this right?" });
    await chat.rests();
    await sessions().send(guest, chat.id, { text: "I have not looked at the child." });
    const inChat = await sessions().send(owner, chat.id, { text: "And this, @Guest?" });
    const see = (id: string) => engine().chatList.mark(guest, id, { seen: true });

    const first = { mentioned: true, mention: { sessionId: child.id, messageId: inChild.id } };
    expect(await list(guest)).toMatchObject([first]);
    expect(await see(chat.id)).toMatchObject(first);
    expect(await see(child.id)).toMatchObject({ mention: { messageId: inChat.id } });
    expect(await see(chat.id)).toMatchObject({ unread: false, mentioned: false, mention: null });
  });

  test("an archived chat is one person's, and a mention brings it back", async () => {
    const { owner, guest, newChat, sessions, engine, list } = await startTeam();
    const { id } = await newChat({ visibility: "team", answers: "mentioned" }, owner);
    await engine().chatList.mark(guest, id, { shelf: "archived" });
    await sessions().send(owner, id, { text: "Anyone?" });
    expect(await list(guest, "recent")).toEqual([]);
    expect(await list(guest, "archived")).toMatchObject([{ id }]);
    expect(await list(owner, "recent")).toMatchObject([{ id }]);
    await sessions().send(owner, id, { text: "@Guest?" });
    expect(await list(guest, "recent")).toMatchObject([{ id }]);
  });

  test("a turn that fails is news to the one who asked", async () => {
    const { owner, newChat, sessions, list } = await startTeam({ chat: BROKEN });
    const chat = await newChat({}, owner);
    await sessions().send(owner, chat.id, { text: "Go." });
    await chat.rests();
    expect(await list(owner)).toMatchObject([{ unread: true, pause: { reason: "error" } }]);
  });
});

describe("the list's stream", () => {
  test("tells each person of the chats that they may read, and of no other", async () => {
    const { owner, guest, viewer, newChat, chats, follow } = await startTeam();
    const [own, guests, outsiders] = [follow(owner), follow(guest), follow(viewer)];
    const { id } = await newChat({ title: "Plans", memberIds: [guest.id] }, owner);
    await eventually(() => guests.events.at(-1)).toMatchObject({ changed: [{ title: "Plans" }] });
    await chats().update(owner, id, { memberIds: [], title: "Secret" });
    await eventually(() => own.events.at(-1)).toMatchObject({ changed: [{ title: "Secret" }] });
    await chats().remove(owner, id);
    await eventually(() => own.events.at(-1)).toMatchObject({ changed: [], removed: [id] });
    expect(guests.ofType("chats").slice(1)).toEqual([
      { type: "chats", changed: [], removed: [id] },
    ]);
    expect(outsiders.ofType("chats")).toEqual([]);
  });

  test("says nothing of what children do until the chat's own state changes", async () => {
    const { owner, newChat, sessions, follow } = await startTeam({
      chat: inTurn(delegateAll(labels(60)), ""),
      "*": done("Done."),
    });
    const chat = await newChat({}, owner);
    const feed = follow(owner);
    await sessions().send(owner, chat.id, { text: "Go." });
    const finished = { changed: [{ busy: false, unread: true }] };
    await eventually(() => feed.ofType("chats").at(-1)).toMatchObject(finished);
    // At work, its one reply, at work through its children alone or not, and at rest.
    expect(feed.ofType("chats").length).toBeLessThanOrEqual(3);
  });
});

test("people in a chat see each other come, type and go, and a key sees none of it", async () => {
  const { owner, guest, viewer, newChat, sessions } = await startTeam();
  const chat = await newChat({ visibility: "team" }, owner);
  const keys = listenTo(await chat.watch());
  const owners = listenTo(await sessions().watch(owner, chat.id));
  const guests = listenTo(await sessions().watch(guest, chat.id));
  const present = () =>
    owners
      .ofType("presence")
      .at(-1)
      ?.people.map(({ name }) => name);
  await eventually(present).toEqual(["Owner", "Guest"]);
  await sessions().noteTyping(guest, chat.id);
  await expect(sessions().noteTyping(viewer, chat.id)).rejects.toMatchObject({ status: 403 });
  await guests.leave();
  await eventually(present).toEqual(["Owner"]);
  expect(owners.ofType("typing")).toMatchObject([{ person: { name: "Guest" } }]);
  expect(guests.events.map(({ type }) => type)).toEqual(["snapshot", "presence"]);
  expect(keys.events.map(({ type }) => type)).toEqual(["snapshot"]);
});

describe("titles", () => {
  test("one call with no tools names a chat, and the turn does not wait for it", async () => {
    const held = gate();
    const asked: string[][] = [];
    const { chat, newChat } = await startSkein(
      { chat: "Yes." },
      { titles: ({ tools }) => (asked.push(tools), held.pass().then(() => '"Lunch plans."\n')) },
    );
    await (await newChat({ title: "Given" })).send("Hello.");
    await chat.send("Where do we eat?");
    await chat.rests();
    expect(await chat.state()).toMatchObject({ title: "Where do we eat?" });
    held.open();
    await chat.reaches({ title: "Lunch plans", usage: { calls: 2 } });
    await chat.send("And when?");
    await chat.rests();
    expect(asked).toEqual([[]]);
  });

  test("a person's name for it stands, even if it is given meanwhile", async () => {
    const held = gate();
    const titles = () => held.pass().then(() => "Automatic");
    const { chat, chats } = await startSkein({ chat: "Yes." }, { titles });
    await chat.send("Hello.");
    await chats().update(OPERATOR, chat.id, { title: "Hello." });
    held.open();
    await chat.reaches({ usage: { calls: 2 } });
    expect(await chat.state()).toMatchObject({ title: "Hello." });
  });

  test("a reply that is no title leaves the opening, and takes nothing from the budget", async () => {
    const { chat, model } = await startSkein(
      {},
      { titles: () => "Sure!\n\nHere is how.", limits: { budgetCalls: 2 } },
    );
    await chat.send("How?");
    await chat.reaches({ usage: { calls: 1 } });
    await model.answer("chat", { calls: [["list_agents", {}]] });
    await model.answer("chat", "Thus.");
    await chat.reaches({ status: "idle", title: "How?" });
  });
});
