import { expect, test } from "vitest";
import { OPERATOR, type Principal } from "@/lib/domain/principal";
import { problem, startSkein } from "./harness";
import { addPerson } from "./harness/team";

async function startTeam() {
  const skein = await startSkein();
  const people = {
    admin: await addPerson(skein, "Zed", "admin"),
    leaver: await addPerson(skein, "Leaver"),
    member: await addPerson(skein, "Member"),
    viewer: await addPerson(skein, "Abe", "viewer"),
  };
  const log = async (reader: Principal) =>
    (await skein.engine().audit.read(reader, { limit: 10 })).entries;
  return { ...skein, ...people, log };
}

test("a removed person's open chats go to someone who could see them, and no chat counts them", async () => {
  const { admin, leaver, member, viewer, log, ...skein } = await startTeam();
  const chats = [
    await skein.newChat({ visibility: "team" }, leaver),
    await skein.newChat({ memberIds: [viewer.id, member.id] }, leaver),
    await skein.newChat({}, leaver),
    await skein.newChat({ memberIds: [leaver.id] }, member),
  ];
  await skein.database.execute("delete from users where id = ?", leaver.id);
  await skein.engine().chatHandover.run();
  await skein.restart();
  await skein.engine().chatHandover.run();

  expect(
    await Promise.all(chats.map(({ id }) => skein.sessions().get(OPERATOR, id))),
  ).toMatchObject([
    { ownerId: admin.id, visibility: "team" },
    { ownerId: member.id, memberIds: [viewer.id] },
    { ownerId: leaver.id, memberIds: [] },
    { ownerId: member.id, memberIds: [] },
  ]);
  expect((await log(admin)).map(({ action }) => action)).toEqual(Array(2).fill("chat.handed-over"));
  await expect(skein.sessions().get(admin, chats[1]!.id)).rejects.toMatchObject(problem(404, /no/));
  await skein.chats().remove(admin, chats[0]!.id);
});

test("the audit log names a chat only for a reader who may see it", async () => {
  const { admin, member, log, newChat, chats } = await startTeam();
  const open = await newChat({ title: "Open plans" }, member);
  const closed = await newChat({ title: "Closed plans" }, member);
  const gone = await newChat({ title: "Gone plans" }, member);
  for (const { id } of [gone, closed, open])
    await chats().update(member, id, { visibility: "team" });
  await chats().update(member, closed.id, { visibility: "private" });
  await chats().remove(member, gone.id);
  expect((await log(admin)).map(({ subject, sessionId }) => [subject, sessionId])).toEqual([
    ["a chat", undefined],
    ["a private chat of Member", undefined],
    ["Open plans", open.id],
    ["a private chat of Member", undefined],
    ["a chat that has since been deleted", undefined],
  ]);
});
