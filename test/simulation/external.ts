import type { ExternalAgent, ExternalEnding } from "@/lib/activations/external/agent";
import type { ActivationRow } from "@/lib/db/schema/trees";
import { textOf, type MessageContent } from "@/lib/domain/message";
import { renderParts } from "@/lib/domain/stored-parts";
import { sleep } from "@/lib/util/clock";
import type { StoredRows } from "./database";
import type { Process, World } from "./world";

export const EXTERNAL_NAMES = ["confined", "trusted"];

/** Programs that write, ask for permission, and end in any way, also while they wait. */
export function externalAgents(world: World, process: Process): ExternalAgent[] {
  const { random, witness } = world;

  const run: ExternalAgent["run"] = async ({
    prompt,
    child,
    signal,
    onProgress,
    requestPermission,
  }) => {
    const pause = (ms: number) => sleep(process.clock, random.int(0, ms), signal);
    const text = world.newText();
    onProgress({ activity: { label: "Writing" }, text });
    const { id, entry, activation } = child;
    witness.unsafeToolRan(id);
    if (entry.provider === "confined" && !activation.external!.isApproved) {
      world.violation(`${id} started with no approval`);
    }
    process.openResources++;
    try {
      await witness.whileAtWork(process, id, () => pause(60));
      if (random.chance(0.4)) {
        const asked = requestPermission({ tool: random.pick(["edit", "execute"]), title: text });
        const aborted = new Promise((resolve) => signal.addEventListener("abort", resolve));
        const givesUp = signal.aborted || random.chance(0.3);
        const allowed = await Promise.race([asked, givesUp ? pause(100) : aborted]);
        if (allowed === true) world.count("permission given");
      }
      signal.throwIfAborted();
      if (random.chance(0.15)) throw new Error(world.count("exit of a program"));
      const result = prompt.includes("Schema") ? { score: Number(id) } : { summary: `From ${id}.` };
      const answer = random.chance(0.9) ? (result.summary ?? JSON.stringify(result)) : "";
      if (answer) world.externalResults.set(id, result);
      const usage = { inputTokens: 0, outputTokens: 1 };
      return { stopReason: "completed", text: answer, usage } satisfies ExternalEnding;
    } finally {
      await sleep(process.clock, random.int(0, 10), world.forever);
      process.openResources--;
    }
  };

  return EXTERNAL_NAMES.map((name) => ({
    name,
    identity: name,
    description: "",
    trusted: name === "trusted",
    run,
  }));
}

/** What its program answered, if it completed. That must be stored exactly once. */
export function externalResultOf(
  world: World,
  rows: StoredRows,
  { childId, stopReason, external }: ActivationRow,
) {
  if (stopReason !== "completed") return null;
  const result = world.externalResults.get(childId);
  const inputs = rows.inbox.flatMap(({ message }) => message ?? []);
  const isItsNotice = ({ notes }: MessageContent) => notes.delivered?.childId === childId;
  const copies = [
    JSON.stringify(external!.report),
    ...[...rows.messages, ...inputs]
      .filter(isItsNotice)
      .map(({ parts }) => textOf(renderParts(parts))),
    ...rows.journal.map(({ ending }) => JSON.stringify(ending.childId === childId && ending)),
  ].filter((text) => text.includes(JSON.stringify(result)));
  if (copies.length !== 1)
    world.violation(`The result of ${childId} is stored ${copies.length} times`);
  return result;
}
