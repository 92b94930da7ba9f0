import { card, cards, delegate, expect, finish, receipts, test } from "./support/browser";
import { gate, type Script, type ScriptedRequest } from "./support/model";
import { IS_EDGE } from "./support/process";

const PARTS = Array.from({ length: 50 }, (_, at) => `Part ${at + 1}`);
const MAX_RUNNING = 16;
// Each crash makes a child count as larger, and after a third the edge has no room for sixteen.
const KILLS = IS_EDGE ? 2 : 4;
/** Two batches end before each kill, and ten children after the last. */
const BATCH = 20 / KILLS;

test.use({ serverEnv: { SKEIN_MAX_RUNNING: MAX_RUNNING } });

const partOf = ({ firstUser }: ScriptedRequest) => /Part \d+/.exec(firstUser)?.[0];

/**
 * Each child makes one quick call, and a second that stops half way until the test lets it finish.
 * The parent's call stops too while `parentWaits` is set, so the test knows every call in flight.
 */
function fanOutByHand() {
  const inFlight = new Map<string, () => void>();
  const control = { parentWaits: false };

  function hold(name: string) {
    const held = gate();
    inFlight.set(name, held.open);
    return held.pass();
  }

  const script: Script = async function* (request) {
    const { called, notices } = request;
    const part = partOf(request);
    if (part && called.length === 0) {
      yield { calls: [["list_agents", {}]] };
    } else if (part) {
      yield `Working on ${part}.`;
      await hold(part);
      yield finish(`Result of ${part}.`);
    } else if (called.length === 0) {
      yield delegate(...PARTS);
    } else if (control.parentWaits) {
      yield "Words that the crash takes.";
      await hold("parent");
    } else if (notices.length === PARTS.length) yield "All 50 results are in.";
  };

  /** Lets the calls that began last finish, so that the first ones live through every crash. */
  function release(count: number) {
    const newest = PARTS.filter((part) => inFlight.has(part)).slice(-count);
    for (const part of newest) {
      inFlight.get(part)!();
      inFlight.delete(part);
    }
    return newest.length;
  }

  return { script, inFlight, control, release };
}

test(`50 children outlive ${KILLS} SIGKILLs: each result arrives once, and the page catches up`, async ({
  page,
  skein: { server, model, play },
}) => {
  const { script, inFlight, control, release } = fanOutByHand();
  play(script);
  const { id } = await server.json("/api/sessions", { body: { title: "Fifty parts" } });
  const chat = `/api/sessions/${id}`;
  await page.goto(`/s/${id}`);
  await server.json(`${chat}/messages`, { body: { text: "Split the work." } });
  await page.getByRole("button", { name: "Show all 50" }).click();
  let reloads = 0;
  page.on("load", () => reloads++);

  const withStatus = (status: string) => cards(page).and(page.locator(`[data-status=${status}]`));
  const crashesOf = new Map(PARTS.map((part) => [part, 0]));
  let finished = 0;

  /** Every slot holds a call that waits, and the page shows just that. */
  async function standsStill() {
    const running = Math.min(MAX_RUNNING, PARTS.length - finished);
    await expect.poll(() => PARTS.filter((part) => inFlight.has(part)).length).toBe(running);
    await expect(withStatus("completed")).toHaveCount(finished);
    await expect(withStatus("running").filter({ hasText: "Working on" })).toHaveCount(running);
    await expect(withStatus("queued")).toHaveCount(PARTS.length - finished - running);
  }

  for (let kill = 1; kill <= KILLS; kill++) {
    await standsStill();
    await expect.poll(() => server.json(chat)).toMatchObject({ status: "idle" });
    // Some notices are in the parent's call in flight, and some are still in its inbox.
    control.parentWaits = true;
    finished += release(BATCH);
    await standsStill();
    await page.getByRole("button", { name: "Read now" }).click();
    await expect(page.getByText("Words that the crash takes.")).toBeVisible();
    finished += release(BATCH);
    await standsStill();

    await server.kill("SIGKILL");
    for (const part of PARTS) if (inFlight.has(part)) crashesOf.set(part, crashesOf.get(part)! + 1);
    inFlight.clear();
    control.parentWaits = false;
    await expect(page.getByText("Reconnecting")).toBeVisible();
    await server.restart();
    const attempts = card(page, PARTS[0]!).getByRole("list", { name: "Earlier attempts" });
    await expect(attempts.getByText("interrupted by a server crash")).toHaveCount(kill);
    await expect(page.getByText("Words that the crash takes.")).toBeHidden();
  }
  await standsStill();
  release(PARTS.length);

  await expect(page.getByText("All 50 results are in.")).toHaveCount(1);
  await expect(withStatus("completed")).toHaveCount(PARTS.length);
  await page.getByRole("button", { name: "50 children finished" }).click();
  await expect(receipts(page)).toHaveText(PARTS.map(() => /finished · delivered to the agent/));
  expect(reloads).toBe(0);

  const { children } = await server.json(`${chat}/children`);
  const { notices } = model.requests.at(-1)!;
  expect(children.map(({ label }) => label)).toEqual(PARTS);
  expect(notices).toHaveLength(PARTS.length);
  for (const { label, result, attempts } of children) {
    const crashes = crashesOf.get(label)!;
    const [first, second, ...repeats] = model.requests.filter((one) => partOf(one) === label);
    expect(result).toEqual({ summary: `Result of ${label}.` });
    expect(notices.filter((text) => text.includes(result.summary))).toHaveLength(1);
    expect(attempts).toHaveLength(crashes);
    expect([first!.called, second!.called]).toEqual([[], ["list_agents"]]);
    expect(repeats.map(({ raw }) => raw)).toEqual(Array(crashes).fill(second!.raw));
  }
  const parents = model.requests.filter((request) => !partOf(request));
  const { usage } = await server.json(chat);
  expect(parents.length, "the parent loses one call to each kill").toBe(usage.calls + KILLS);
});
