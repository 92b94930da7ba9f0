import { and, between } from "drizzle-orm";
import { may } from "@/lib/access/policy";
import { isOnPage, type Projection } from "@/lib/access/projection";
import type { Reading } from "@/lib/access/reading";
import { letOthersRun, type Clock } from "@/lib/domain/clock";
import type { ExportFormat } from "@/lib/domain/export";
import type { Message } from "@/lib/domain/message";
import type { Reader } from "@/lib/domain/shares";
import { answerTo, type Database } from "@/lib/store/connection";
import { isWithin, stretchesOf } from "@/lib/store/lineage";
import { packed, unpacked } from "@/lib/store/packed";
import { messages, type Stretch } from "@/lib/store/schema/trees";
import { isExternal, type Agent, type ChildAgent } from "@/lib/store/tree";
import type { Format } from "./format";
import { jsonFormat } from "./json";
import { markdownFormat } from "./markdown";

const FORMATS: Record<ExportFormat, () => Format> = { markdown: markdownFormat, json: jsonFormat };
const ROWS_PER_READ = 50;
/** A piece ends once it holds this much. Only one piece is in memory at a time. */
const PORTION_CHARS = 128_000;

export interface Export {
  fileName: string;
  mediaType: string;
  /** Each piece is read on demand, after access has been checked again. */
  portions: AsyncGenerator<string, void>;
}

/** What is left to write of one conversation, as it stood when the export reached it. */
interface Rest {
  stretches: Stretch[];
  fromSeq: number;
  lastSeq: number;
  pending: Message[];
}

/** A session and its descendants as one file, with just what the reader's pages would show. */
export class Exports {
  constructor(
    private readonly database: Database,
    private readonly reading: Reading,
    private readonly clock: Clock,
  ) {}

  async open(identify: () => Promise<Reader>, id: string, kind: ExportFormat): Promise<Export> {
    const format = FORMATS[kind]();
    return this.reading.use(await identify(), "read", id, (top, projection) => {
      const session = projection.session(top);
      const opening = format.session(session, this.clock.now());
      const childIds = inReadingOrder(top, projection).toReversed();
      const rest = restOf(top, projection);
      return {
        fileName: `${session.title}.${format.extension}`,
        mediaType: format.mediaType,
        portions: this.portions(identify, id, format, opening, rest, childIds),
      };
    });
  }

  /** Takes `childIds` from the end. It holds no tree between pieces, since a reader may stall. */
  private async *portions(
    identify: () => Promise<Reader>,
    id: string,
    format: Format,
    opening: string,
    first: Rest,
    childIds: string[],
  ): AsyncGenerator<string, void> {
    let rest: Rest | undefined = first;
    const isDone = (): boolean => !rest && childIds.length === 0;

    const portion = async (reader: Reader, top: Agent, projection: Projection): Promise<string> => {
      let text = "";
      while (text.length < PORTION_CHARS && !isDone()) {
        if (rest) {
          for (const message of await this.take(rest, projection)) text += format.message(message);
          if (rest.fromSeq > rest.lastSeq) rest = undefined;
          continue;
        }
        const child = top.tree.agents.get(childIds.pop()!) as ChildAgent;
        text += format.child(projection.child(child), pathTo(child, top));
        const attempt = { action: "read", chat: top.tree.root.session, agent: child } as const;
        if (!isExternal(child) && may(reader, attempt)) rest = restOf(child, projection);
      }
      return text;
    };

    yield opening;
    while (!isDone()) {
      await letOthersRun(this.clock);
      const reader = await identify();
      yield await this.reading.use(reader, "read", id, (top, projection) =>
        portion(reader, top, projection),
      );
    }
    yield format.end();
  }

  /** The next few messages. The pending ones come with the last. */
  private async take(rest: Rest, projection: Projection): Promise<Message[]> {
    const { stretches, fromSeq, lastSeq, pending } = rest;
    const throughSeq = Math.min(lastSeq, fromSeq + ROWS_PER_READ - 1);
    const rows = await answerTo(
      unpacked(
        this.database
          .select(packed(messages))
          .from(messages)
          .where(and(isWithin(stretches), between(messages.seq, fromSeq, throughSeq)))
          .orderBy(messages.seq),
      ),
    );
    rest.fromSeq = throughSeq + 1;
    const shown = rows.filter(isOnPage).map((row) => projection.message(row, "all"));
    return throughSeq === lastSeq ? [...shown, ...pending] : shown;
  }
}

/** Each child comes before its own children, and they before its next sibling. */
function inReadingOrder(agent: Agent, projection: Projection): string[] {
  return agent.children
    .filter((child) => projection.hasCard(child))
    .flatMap((child) => [child.id, ...inReadingOrder(child, projection)]);
}

function restOf({ session, inbox }: Agent, projection: Projection): Rest {
  const { branch, inheritedSeq, lastSeq } = session;
  const pending = projection.pending(inbox, "all");
  // A branch shows the rows that it inherited, and a fork does not.
  const fromSeq = branch ? 1 : inheritedSeq + 1;
  return { stretches: stretchesOf(session), fromSeq, lastSeq, pending };
}

function pathTo(agent: Agent, top: Agent): string[] {
  return agent === top ? [] : [...pathTo(agent.parent!, top), agent.entry!.label];
}
