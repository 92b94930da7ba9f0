import { may } from "@/lib/access/policy";
import type { SessionReader } from "@/lib/access/session-reader";
import type { OddOnes } from "@/lib/domain/odd-ones";
import type { Reader } from "@/lib/domain/shares";
import { readFailedTools } from "@/lib/store/failed-tools";
import { readResults } from "@/lib/store/results";
import type { Store } from "@/lib/store/store";
import { descendantsOf, isSettled, type ChildAgent } from "@/lib/store/tree";
import { workflowOf } from "@/lib/store/workflows";
import { isJsonObject } from "@/lib/util/json";
import { getOrCreate } from "@/lib/util/maps";
import { MIN_COMPARED, rankOddOnes, type EndedChild } from "./odd-ones/rank";

/** Finds the descendants that most deserve a look, from what the reader may see of them. */
export class OddOneFinder {
  constructor(
    private readonly store: Store,
    private readonly sessionReader: SessionReader,
  ) {}

  find(reader: Reader, id: string): Promise<OddOnes> {
    return this.sessionReader.withSession(reader, "read", id, async (agent, projection) => {
      const chat = agent.tree.root.session;
      const ended = descendantsOf(agent).filter(
        (child) => projection.hasCard(child) && isSettled(child.activation),
      );
      const cards = ended.map((child) => ({ child, card: projection.card(child) }));
      // Which tools failed is part of a child's transcript, which a link may withhold.
      const answered = ended
        .filter(({ activation }) => activation.stopReason === "completed")
        // An adopted result owes nothing to the child's own calls.
        .filter(({ activation }) => activation.openedBy !== "adoption")
        .filter((child) => may(reader, { action: "read", chat, agent: child }))
        .map(({ activation }) => activation);
      const [stored, failedTools] = await Promise.all([
        readResults(this.store.database, ended),
        readFailedTools(this.store, answered),
      ]);
      const results = new Map(
        stored.map((one) => projection.result(one)).map(({ childId, result }) => [childId, result]),
      );
      const peerGroups = new Map<string, EndedChild[]>();
      for (const { child, card } of cards) {
        const outcome = { result: results.get(child.id), failedTool: failedTools.get(child.id) };
        getOrCreate(peerGroups, kindOfWork(child), () => []).push({ card, ...outcome });
      }
      return rankOddOnes(peerGroups.values());
    });
  }
}

/** The same for siblings that one workflow or one wide turn started, and asked for the same fields. */
function kindOfWork({ tree, parent, entry, firstActivation: first }: ChildAgent): string {
  const workflow = entry.callId !== null && workflowOf(parent, entry.callId);
  const turn = first && tree.groupOf(first).size >= MIN_COMPARED && first.group;
  const fields = isJsonObject(first?.schema?.properties)
    ? Object.keys(first.schema.properties)
    : [];
  return JSON.stringify([parent.id, workflow ? workflow.callId : turn ? turn.id : null, fields]);
}
