import { expect, test } from "vitest";
import { ModelError } from "@/lib/models/model";
import { Retrier } from "@/lib/models/retrier";
import { sleep } from "@/lib/util/clock";
import { seeded } from "../simulation/random";
import { Time } from "../simulation/time";

interface Load {
  chats: number;
  children: number;
  seconds: number;
  refuses: (now: number, serving: number) => boolean;
}

/** Agents that call one connection again and again, in virtual time. A reply takes about a second. */
async function run({ chats, children, seconds, refuses }: Load) {
  const time = new Time();
  const clock = time.clockOf({ dead: false });
  const retries = new Retrier(clock, async () => undefined);
  const random = seeded(1);
  const counts = { chats: 0, children: 0, refused: 0, failed: 0, early: 0 };
  let serving = 0;

  async function work(kind: "chats" | "children") {
    const { signal } = new AbortController();
    let notBefore = 0;
    async function attempt() {
      if (time.now < notBefore) counts.early++;
      if (refuses(time.now, serving)) {
        await sleep(clock, 20, signal);
        counts.refused++;
        notBefore = time.now + 1_000;
        throw new ModelError("Slow down", { afterMs: 1_000, isRateLimit: true });
      }
      serving++;
      await sleep(clock, random.int(500, 1_500), signal);
      serving--;
      counts[kind]++;
    }
    const call = {
      model: "a/b",
      owner: {},
      isUrgent: kind === "chats",
      signal,
      attempt,
      onWait() {},
    };
    for (;;) await retries.run(call).catch(() => counts.failed++);
  }

  for (let n = 0; n < chats + children; n++) void work(n < chats ? "chats" : "children");
  await time.run(seconds * 1_000);
  expect(counts).toMatchObject({ failed: 0, early: 0 });
  return counts;
}

test.each([
  [10, 10, 0.02],
  [0, 200, 0.02],
  [10, 10, 0.05],
])("%i chats and %i children keep their pace if %f of calls are refused", async (...load) => {
  const [chats, children, share] = load;
  const random = seeded(2);
  const seconds = 6_000 / (chats + children);
  const served = await run({ chats, children, seconds, refuses: () => random.chance(share) });
  expect(served.chats).toBeGreaterThanOrEqual(0.8 * chats * seconds);
  expect(served.children).toBeGreaterThan((chats ? 0.8 : 0.5) * children * seconds);
});

test("busy chats leave children a share of a connection that has been slowed", async () => {
  const random = seeded(2);
  const served = await run({
    chats: 10,
    children: 10,
    seconds: 120,
    refuses: () => random.chance(0.2),
  });
  expect(served.children).toBeGreaterThan(served.chats / 5);
});

test("a limit on calls at once is used well, and seldom met", async () => {
  const refuses = (_: number, serving: number) => serving >= 20;
  const served = await run({ chats: 2, children: 100, seconds: 120, refuses });
  expect(served.chats + served.children).toBeGreaterThan(0.7 * 20 * 120);
  expect(served.refused).toBeLessThan(0.15 * served.children);
});

test("a limit on calls in a second is used well, and most calls keep within it", async () => {
  const admitted: number[] = [];
  const refuses = (now: number) => (admitted.at(-10) ?? 0) > now - 1_000 || !admitted.push(now);
  const served = await run({ chats: 2, children: 100, seconds: 120, refuses });
  expect(served.chats + served.children).toBeGreaterThan(0.6 * 10 * 120);
  expect(served.refused).toBeLessThan(0.5 * served.children);
});
