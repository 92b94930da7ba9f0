import { expect, test, vi } from "vitest";
import { keyedRequests } from "@/lib/db/schema/keyed-requests";
import { OPERATOR } from "@/lib/domain/principal";
import { nodeClock } from "@/lib/platform/node/clock";
import { KeyedRequests } from "@/lib/services/keyed-requests";
import { newId } from "@/lib/util/ids";
import { installation } from "../access/installation";

const DAY_MS = 24 * 3_600_000;

async function setUp() {
  const { world, database, accounts } = await installation();
  const clock = { ...nodeClock, now: () => world.now };
  const log = vi.fn();
  const requests = new KeyedRequests({ database, secret: "a secret", clock, newId, log });
  const invite = (key: string) =>
    requests.answer(OPERATOR, {
      key,
      content: "member",
      isResumable: false,
      work: async () => (await accounts.invites.create(OPERATOR, "member")).id,
    });
  const invitations = async () => (await accounts.invites.list(OPERATOR)).length;
  return { world, database, log, invite, invitations };
}

test("whichever write the database fails at, a repeat never makes a second invitation", async () => {
  const { world, log, invite, invitations } = await setUp();
  const outcomes = [];
  for (const writes of [0, 1, 2, 3, 4]) {
    const before = await invitations();
    const attempt = () =>
      invite(`key ${writes}`).then(
        () => "done",
        (error) => error.status,
      );
    world.writesLeft = writes;
    const first = await attempt();
    world.writesLeft = Infinity;
    outcomes.push([first, await attempt(), (await invitations()) - before]);
  }
  expect(outcomes).toEqual([
    [503, "done", 1],
    [503, 409, 0],
    [503, 409, 0],
    ["done", 409, 1],
    ["done", "done", 1],
  ]);
  expect(log).toHaveBeenCalledWith("request.outcome-not-stored", expect.anything());
});

test("a key is kept for a day, and its row is then removed", async () => {
  const { world, database, invite } = await setUp();
  const first = await invite("one");
  await invite("two");
  world.now = DAY_MS - 1;
  expect(await invite("one")).toBe(first);
  world.now = DAY_MS;
  expect(await invite("one")).not.toBe(first);
  expect(await database.select().from(keyedRequests)).toHaveLength(1);
});
