import { Worker } from "node:worker_threads";
import { readChart } from "@/lib/charts/compile";
import { drawChart } from "@/lib/charts/draw";
import { CHART_LIMITS, type ChartInput } from "@/lib/charts/spec";
import { keepingLast, readTable } from "@/lib/charts/tables";
import { PAPER } from "@/lib/charts/theme";
import { captureOutcome } from "./messages";

/** In a thread of this process, so that a chart ends in time even if the server has gone. */
const DEADLINE = `setTimeout(() => process.kill(process.pid, "SIGKILL"), ${CHART_LIMITS.drawMs})`;

const read = keepingLast(readTable);

process.on("message", (input: ChartInput) => {
  const deadline = new Worker(DEADLINE, { eval: true });
  void captureOutcome(async () => {
    await drawChart((await readChart(input, read)).spec, PAPER);
  }).then((outcome) => {
    void deadline.terminate();
    process.send?.(outcome);
  });
});
