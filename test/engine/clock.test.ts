import { expect, test } from "vitest";
import { GuessLimiter, MAX_GUESSES_PER_CLIENT_AND_ACCOUNT } from "@/lib/accounts/guess-limiter";
import { OPERATOR } from "@/lib/domain/principal";
import { nodeClock } from "@/lib/platform/node/clock";
import { Time } from "../simulation/time";
import { eventsOf, eventually, inTurn, startSkein } from "./harness";

const HOUR_MS = 3_600_000;

function adjustableClock() {
  let offsetMs = 0;
  const clock = { ...nodeClock, now: () => Date.now() + offsetMs };
  return { clock, setBack: () => (offsetMs -= HOUR_MS) };
}

test("a call is made after a rate limit, although the clock has gone back an hour", async () => {
  const { clock, setBack } = adjustableClock();
  const { chat } = await startSkein({ chat: inTurn({ status: 429 }, "Fine.") }, { clock });
  await chat.send("One");
  await chat.rests();
  setBack();
  await chat.send("Two");
  await eventually(chat.texts).toEqual(["One", "Fine.", "Two", "Fine."]);
});

test("the list of chats stays live after the clock has gone back", async () => {
  const { clock, setBack } = adjustableClock();
  const { chat, chats, engine } = await startSkein({}, { clock });
  const events = eventsOf(engine().chatList.watch(OPERATOR));
  async function rename(title: string) {
    await chats().update(OPERATOR, chat.id, { title });
    for (let next = await events.next(); !next.done; next = await events.next()) {
      if (JSON.stringify(next.value).includes(title)) return true;
    }
    return false;
  }
  await rename("Before");
  setBack();
  expect(await rename("After")).toBe(true);
  await events.return();
});

test("wrong guesses are forgotten after a minute, although the clock has gone back", async () => {
  const time = new Time();
  const limiter = new GuessLimiter(time.clockOf({ dead: false }));
  const guess = (isRight: boolean) => limiter.tryPassword(new Headers(), "a", async () => isRight);
  for (let n = 0; n < MAX_GUESSES_PER_CLIENT_AND_ACCOUNT; n++) await guess(false);
  time.setBackMs = HOUR_MS;
  await expect(guess(true)).rejects.toMatchObject({ status: 429 });
  await time.run(60_000);
  expect(await guess(true)).toBe(true);
});
