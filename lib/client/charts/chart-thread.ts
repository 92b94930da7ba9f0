import { CHART_LIMITS, chartFault, type ChartInput, tooSlow } from "@/lib/charts/spec";
import type { Canvas } from "@/lib/charts/theme";
import { SerialQueue } from "@/lib/util/serial-queue";
import type { ChartAnswer, ChartJob, DrawnChart } from "./chart.worker";

const queue = new SerialQueue();
let worker: Worker | undefined;

/** Rejects with a `Problem` if the chart is at fault. A job that is given up before its turn never runs. */
export function drawInThread(
  input: ChartInput,
  canvas: Canvas,
  signal?: AbortSignal,
): Promise<DrawnChart> {
  return queue.run(async () => {
    signal?.throwIfAborted();
    return (await ask({ ...input, canvas })) as DrawnChart;
  });
}

export function csvInThread(input: ChartInput): Promise<string> {
  return queue.run(async () => (await ask(input)) as string);
}

function ask(job: ChartJob): Promise<DrawnChart | string> {
  const asked = (worker ??= new Worker(new URL("./chart.worker.ts", import.meta.url)));
  let timer: ReturnType<typeof setTimeout> | undefined;
  return new Promise<DrawnChart | string>((resolve, reject) => {
    const end = (why: Error): void => {
      asked.terminate();
      worker = undefined;
      reject(why);
    };
    asked.onerror = () => end(new Error("The script that draws charts could not be loaded."));
    asked.onmessage = ({ data }: MessageEvent<ChartAnswer>) => {
      // The time that the script takes to arrive is not the chart's fault.
      if (data === "started") timer = setTimeout(() => end(tooSlow()), CHART_LIMITS.drawMs);
      else if ("fault" in data) reject(chartFault(data.fault));
      else resolve(data.done);
    };
    asked.postMessage(job, {});
  }).finally(() => clearTimeout(timer));
}
