import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import type { ExternalEnding, ExternalJob } from "@/lib/activations/external/agent";
import { MAX_REPLY_CHARS } from "@/lib/domain/limits";
import { parseJson } from "@/lib/util/json";
import { bridgeMessage, type BridgeJob, type PermissionAnswer } from "./messages";

/** The longest answer with each character escaped, and room for the rest of its line. */
const MAX_LINE_BYTES = 7 * MAX_REPLY_CHARS;

/** The process in which an adapter and its SDK run, confined together with their program. */
export interface Bridge {
  input: Writable;
  output: Readable;
  /** Ends it and all that it started. */
  end(): Promise<unknown>;
}

/** Hands the bridge its job and follows it. Rejects with the reason if the signal aborts. */
export function runBridgeJob(
  { input, output }: Bridge,
  bridgeJob: BridgeJob,
  { onProgress, requestPermission, signal }: ExternalJob,
): Promise<ExternalEnding> {
  const send = (line: BridgeJob | PermissionAnswer): void => {
    if (input.writable) input.write(`${JSON.stringify(line)}\n`);
  };
  const { command, type, startSeconds } = bridgeJob.entry;
  const lines = createInterface({ input: output });
  let deadline: NodeJS.Timeout;
  let onAbort: () => void;

  return new Promise<ExternalEnding>((resolve, reject) => {
    const fail = (why: string): void => reject(new Error(why));
    deadline = setTimeout(() => {
      fail(`"${command ?? type}" did not answer within ${startSeconds} s of its start.`);
    }, startSeconds * 1000);
    onAbort = () => fail(`It was ended because ${String(signal.reason)}.`);
    signal.addEventListener("abort", onAbort);

    let lineBytes = 0;
    output.on("data", (chunk: Buffer) => {
      lineBytes = chunk.includes("\n") ? 0 : lineBytes + chunk.length;
      if (lineBytes > MAX_LINE_BYTES) fail("It sent more than can be read.");
    });
    lines.on("close", () => fail("Its adapter could not start, was killed or ran out of memory."));
    lines.on("line", (line) => {
      const message = bridgeMessage.safeParse(parseJson(line)).data;
      if (!message) return fail("It sent something that its adapter could not read.");
      if (message.type === "ready") return clearTimeout(deadline);
      if (message.type === "progress") return onProgress(message);
      if (message.type === "ending") return resolve(message);
      void requestPermission(message).then((allow) => send({ id: message.id, allow }));
    });
    input.on("error", () => {});
    send(bridgeJob);
  }).finally(() => {
    clearTimeout(deadline);
    // Node keeps a combined signal for as long as it has a listener, and with it the whole tree.
    signal.removeEventListener("abort", onAbort);
    lines.close();
    output.destroy();
  });
}
