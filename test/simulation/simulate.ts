import { OPERATOR } from "@/lib/domain/principal";
import { ANSWER_MODES, EXECUTIONS } from "@/lib/domain/session";
import { audit } from "./audit";
import { emptyDatabase, readAllRows } from "./database";
import { People } from "./people";
import { auditReading } from "./reading";
import { World } from "./world";

const CALM_MS = 120_000;
const MAX_RESUMES = 50;
const NEWEST = { view: "people", limit: 1 } as const;

/** One run: a stretch of random use under faults, then calm, then the audit. */
export async function simulate(seed: number) {
  await emptyDatabase();
  const world = new World(seed);
  const people = new People(world);
  await live(world, people).catch((error: Error) => world.violation(error.stack!));
  const rows = await readAllRows();
  audit(world, people, rows);
  auditReading(world, rows, people.receipts);
  return { violations: world.violations, counts: world.counts, rows };
}

async function live(world: World, people: People) {
  const { random, time } = world;

  await time.finish(world.boot());
  for (let chats = random.int(1, 2); chats > 0; chats--) {
    const settings = { delegation: random.pick(EXECUTIONS), answers: random.pick(ANSWER_MODES) };
    await time.finish(world.process.engine!.chats.create(OPERATOR, settings));
  }
  const chatIds = [...world.sessionIds];

  await actUnderFaults(world, people, random.int(10, 36));
  await comeToRest(world, people, chatIds);

  // By now every parent has finished.
  if (random.chance(0.5)) {
    const retried = random.chance(0.8) ? chatIds : [];
    for (const id of retried) await time.finish(people.retryAll(world.process.engine!, id));
    await actUnderFaults(world, people, random.int(2, 8), "adoption");
    await comeToRest(world, people, chatIds);
  }

  for (const id of chatIds) {
    const { receipts } = await time.finish(world.process.engine!.outcomes.receipts(OPERATOR, id));
    people.receipts.push(...receipts);
  }
  for (const id of people.screens.sessionIds()) await time.finish(people.screens.openOn(id));
  await people.screens.closeAll();

  const { process } = world;
  const left = {
    ...process.engine!.inUse(),
    resources: process.openResources,
    scripts: process.scripts.size,
    timers: time.timersLeft,
    calls: [...people.waiting.values()].filter((callee) => callee === process).length,
  };
  for (const [kind, count] of Object.entries(left)) {
    if (count > 0) world.violation(`${count} ${kind} left at rest`);
  }
}

async function actUnderFaults(world: World, people: People, count: number, often?: string) {
  const { random, time } = world;
  world.hasFaults = true;
  for (let actions = count; actions > 0; actions--) {
    world.outages.maybeBegin();
    people.act(often && random.chance(0.5) ? often : undefined);
    if (random.chance(0.04)) world.resizeContext();
    await time.run(random.pick([0, 0, 2, 10, 40, 150, 400]));
  }
  world.hasFaults = false;
  await world.outages.waitOut();
}

async function comeToRest(world: World, people: People, chatIds: string[]) {
  const { random, time } = world;
  const sessions = () => world.process.engine!.sessions;
  // A stop, a pause or an ask waits for a person, as it should. Nothing else may.
  for (let resumes = 0, isPaused = true; isPaused && resumes < MAX_RESUMES; resumes++) {
    if (world.process.engine)
      for (const id of chatIds) await time.finish(people.screens.openOn(id));
    await time.run(CALM_MS);
    if (await time.finish(world.caps.checkAndRaise(world.process.engine!))) continue;
    isPaused = false;
    const { slots } = world.process.engine!.inUse();
    if (slots > 0) world.violation(`${slots} slots are held while only people are awaited`);
    for (const id of chatIds) {
      const { status, busy, pause } = await time.finish(sessions().get(OPERATOR, id));
      if (busy) world.violation(`Chat ${id} is still busy long after the last fault`);
      const { messages } = await time.finish(sessions().messages(OPERATOR, id, NEWEST));
      // These can leave a call open, and nothing may come between it and its answer.
      const mayHoldTalk =
        status === "waiting" || pause?.reason === "budget" || pause?.reason === "outage";
      if (!mayHoldTalk && messages.some(({ pending, notes }) => pending && notes.talk)) {
        world.violation(`Chat ${id} is ${status} with talk left in its inbox`);
      }
      if (status === "waiting") await time.finish(people.answerOne(world.process.engine!, id));
      // A person who finds a chat's budget spent may well write before choosing Continue.
      const writesFirst = pause?.reason === "budget" && random.chance(0.4);
      if (writesFirst) await time.finish(people.send(world.process.engine!, id));
      else if (status === "paused")
        await time.finish(people.waking(() => sessions().resume(OPERATOR, id)));
      isPaused ||= status !== "idle";
    }
  }
}
