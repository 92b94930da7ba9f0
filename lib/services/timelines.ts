import type { SessionReader } from "@/lib/access/session-reader";
import type { Reader } from "@/lib/domain/shares";
import type { Timeline } from "@/lib/domain/timeline";
import type { Store } from "@/lib/store/store";
import { readLanes } from "@/lib/store/timeline";
import { descendantsOf } from "@/lib/store/tree";
import type { Clock } from "@/lib/util/clock";

/** When a session and its descendants did what. */
export class Timelines {
  constructor(
    private readonly store: Store,
    private readonly sessionReader: SessionReader,
    private readonly clock: Clock,
  ) {}

  read(reader: Reader, id: string, since = 0): Promise<Timeline> {
    const { writer, database } = this.store;
    return this.sessionReader.withSession(reader, "read", id, (top, projection) =>
      // No commit is in flight, so whatever is stored later has a time of `at` or after.
      writer.betweenCommits(async () => {
        const at = (reader.kind === "link" ? reader.frozenAt : null) ?? this.clock.now();
        const shown = descendantsOf(top).filter((child) => projection.hasCard(child));
        const lanes = await readLanes(database, top, shown, since, at);
        return { at, lanes: lanes.map((lane) => projection.lane(lane)) };
      }),
    );
  }
}
