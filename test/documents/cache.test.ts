import { expect, test } from "vitest";
import { nodeClock } from "@/lib/platform/node/clock";
import { Documents } from "@/lib/tools/documents/documents";
import { Problem } from "@/lib/util/problem";
import { eventually } from "../engine/harness";

const never = () => new AbortController().signal;
const pdf = (words: string) => new TextEncoder().encode(`%PDF-${words}`);

/** Documents over a reader that counts its runs, and answers once `gate` has. */
function open({
  cacheBytes = 1e6,
  gate,
}: { cacheBytes?: number; gate?: (signal: AbortSignal) => Promise<void> } = {}) {
  const runs: string[] = [];
  const time = { now: 0 };
  async function read(bytes: Uint8Array, signal: AbortSignal) {
    const text = new TextDecoder().decode(bytes).slice(5);
    runs.push(text);
    await gate?.(signal);
    if (text === "damaged") throw new Problem(422, "It is damaged.");
    return { format: "pdf", text, leftOut: [] };
  }
  const documents = new Documents(
    { read },
    { ...nodeClock, steadyNow: () => time.now },
    cacheBytes,
  );
  const textOf = async (words: string, signal = never()) =>
    (await documents.text(pdf(words), signal))!.text;
  return { runs, time, textOf };
}

test("a hundred askers share one reading, and other content is read anew", async () => {
  const { runs, textOf } = open();
  const texts = await Promise.all(Array.from({ length: 100 }, () => textOf("one")));
  expect(new Set(texts)).toEqual(new Set(["one"]));
  expect([await textOf("two"), await textOf("one")]).toEqual(["two", "one"]);
  expect(runs).toEqual(["one", "two"]);
});

test("a full cache forgets what was used longest ago", async () => {
  const { runs, textOf } = open({ cacheBytes: 2_500 });
  for (const words of ["a", "b", "a", "c", "a", "b"]) await textOf(words);
  expect(runs).toEqual(["a", "b", "c", "b"]);
});

test("a reading goes on while anyone waits for it, and is ended when nobody does", async () => {
  const readings: { signal: AbortSignal; finish: () => void }[] = [];
  const gate = (signal: AbortSignal) =>
    new Promise<void>((finish) => readings.push({ signal, finish }));
  const { textOf } = open({ gate });
  const alone = new AbortController();
  const left = textOf("a", alone.signal);
  await eventually(() => readings.length).toBe(1);
  alone.abort(new Error("stopped"));
  await expect(left).rejects.toThrow("stopped");
  expect(readings[0]!.signal.aborted).toBe(true);

  const stays = textOf("a");
  await eventually(() => readings.length).toBe(2);
  await expect(textOf("a", alone.signal)).rejects.toThrow("stopped");
  expect(readings[1]!.signal.aborted).toBe(false);
  readings[1]!.finish();
  expect(await stays).toBe("a");
});

test("a refusal is repeated for a minute, and then the file is tried again", async () => {
  const { runs, time, textOf } = open();
  for (const now of [0, 59_000, 60_000]) {
    time.now = now;
    await expect(textOf("damaged")).rejects.toThrow("It is damaged.");
  }
  expect(runs).toHaveLength(2);
});
