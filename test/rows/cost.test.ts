import { expect, test } from "vitest";
import { jobsSheet, ROWS_OUTPUT, ROWS_PROMPT, rowsParentReply } from "@/bench/workload/rows-script";
import { childOf, replyTo } from "@/bench/workload/script";
import { TokenMeter } from "@/bench/workload/token-meter";
import { chatCompletions } from "@/bench/workload/wires/chat-completions";
import type { Request } from "../engine/harness";
import { startRows } from "./support";

/** The benchmark's 100 jobs take `deepagents` 681,412 input tokens. */
const HALF_OF_DEEPAGENTS = 340_706;

test("the benchmark's jobs as rows take few calls of the parent, and a lean prompt for each child", async () => {
  const meter = new TokenMeter();
  const tally = { calls: [], results: 0 };
  function reply({ body }: Request) {
    const heard = chatCompletions.read(body);
    const isParent = childOf(heard) === undefined;
    meter.count(isParent ? "parent" : "children", JSON.stringify(body));
    const { chunks, calls } = isParent ? rowsParentReply(heard) : replyTo(heard, tally);
    return { text: chunks.join(""), calls };
  }
  const { chat, put, lines } = await startRows("", { chat: reply });
  put({ "jobs.csv": jobsSheet(100) });
  await chat.send(ROWS_PROMPT);
  await chat.rests();

  expect(lines(ROWS_OUTPUT).slice(1)).toEqual(
    Array.from({ length: 100 }, (_, at) => `${at},RESULT ${at},`),
  );
  const { parent, children } = meter.input;
  expect(children.calls).toBe(300);
  expect(parent.calls).toBeLessThanOrEqual(4);
  expect(parent.tokens).toBeLessThan(25_000);
  expect(parent.tokens + children.tokens).toBeLessThan(HALF_OF_DEEPAGENTS);
});
