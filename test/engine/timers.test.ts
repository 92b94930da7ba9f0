import { expect, test } from "vitest";
import type { Engine } from "@/lib/host/engine";
import { KeepAliveAlarm } from "@/lib/platform/edge/alarm";
import { Timers } from "@/lib/util/timers";
import { Time } from "../simulation/time";

const DAY_MS = 86_400_000;

function setUp() {
  const time = new Time();
  const timers = new Timers(time.clockOf({ dead: false }));
  const fired: string[] = [];
  const set = (key: string, ms: number, setAt = time.now) =>
    timers.set(key, { setAt, dueAt: setAt + ms }, async () => void fired.push(key));
  return { time, timers, fired, set };
}

test("each key fires once, at its latest time, however far off that is", async () => {
  const { time, timers, fired, set } = setUp();
  set("moved", 10);
  set("moved", 40 * DAY_MS);
  set("cleared", 20);
  timers.clear("cleared");
  set("overdue", 5, time.now - 100);
  await time.run(40 * DAY_MS - 1);
  expect([fired, timers.leftMs]).toEqual([["overdue"], 1]);
  await time.run(DAY_MS);
  expect([fired, timers.leftMs]).toEqual([["overdue", "moved"], undefined]);
});

test("a wait that was stored before the clock went back is no longer for that", async () => {
  const { time, fired, set } = setUp();
  time.setBackMs = 3_600_000;
  set("probe", 2_000);
  await time.run(2_000);
  expect(fired).toEqual(["probe"]);
});

test("at the edge, the alarm is set for the next timer while nothing runs", async () => {
  const { timers, set } = setUp();
  let alarmAt: number | undefined;
  const storage = {
    setAlarm: async (at: number) => void (alarmAt = at),
    deleteAlarm: async () => void (alarmAt = undefined),
  };
  set("probe", DAY_MS);
  const engine = { isBusy: () => false, timers } as Engine;
  const alarm = new KeepAliveAlarm(storage, { onCommit() {} } as never, engine);
  expect(alarmAt).toBeDefined();
  const before = Date.now();
  await alarm.onAlarm();
  await alarm.onAlarm();
  expect(alarmAt).toBeGreaterThanOrEqual(before + DAY_MS);
  timers.clear("probe");
  await alarm.onAlarm();
  expect(alarmAt).toBeUndefined();
});
