// The process in which one chat's queries run. Its working folder is all that SQL can reach.
import { Worker } from "node:worker_threads";
import { errorMessage } from "@/lib/util/problem";
import { openDatabase } from "../query/database";
import type { QueryJob, QueryLimits, QueryReply } from "../query/job";
import { QueryRunner } from "../query/runner";

/** A process that has grown past this share of its memory is not kept. */
const KEPT_SHARE = 0.25;

const [settings = "", server] = process.argv.slice(2);
const limits = JSON.parse(settings) as QueryLimits;
const { memoryBytes } = limits;
new Worker(new URL("query-guard.worker.js", import.meta.url), {
  workerData: { memoryBytes, server: Number(server) },
});

const runner = new QueryRunner(await openDatabase(limits), limits);

async function answer(job: QueryJob): Promise<void> {
  const outcome = await runner.run(job).then(
    (result) => ({ result }),
    (error: unknown) => ({ refusal: errorMessage(error) }),
  );
  const isSpent = process.memoryUsage.rss() > memoryBytes * KEPT_SHARE;
  // If the server has gone, the guard ends this process.
  process.send?.({ ...outcome, isSpent } satisfies QueryReply, () => {});
}

process.on("message", (job: QueryJob) => void answer(job));
