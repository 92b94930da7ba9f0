import { and, between } from "drizzle-orm";
import { may } from "@/lib/access/policy";
import { isShownInTranscript, type Projection } from "@/lib/access/projection";
import type { SessionReader } from "@/lib/access/session-reader";
import { toolResultOf } from "@/lib/agent/conversation";
import { runQuery, type Database } from "@/lib/db/connection";
import { packedRow, unpackRows } from "@/lib/db/packed-rows";
import { messages, type HistoryRange, type MessageRow } from "@/lib/db/schema/trees";
import type { Thread } from "@/lib/domain/comments";
import type { ExportFormat } from "@/lib/domain/export";
import type { Message } from "@/lib/domain/message";
import type { Reader } from "@/lib/domain/shares";
import { inHistoryRanges, historyRangesOf } from "@/lib/store/history-ranges";
import { readOutput } from "@/lib/store/tool-outputs";
import { isChild, isExternal, type Agent, type ChildAgent } from "@/lib/store/tree";
import { required } from "@/lib/util/assert";
import { yieldToEventLoop, type Clock } from "@/lib/util/clock";
import type { ExportFormatter } from "./exports/formatter";
import { jsonFormatter } from "./exports/json";
import { markdownFormatter } from "./exports/markdown";

const FORMATS: Record<ExportFormat, () => ExportFormatter> = {
  markdown: markdownFormatter,
  json: jsonFormatter,
};
const ROWS_PER_READ = 50;
/** A piece ends once it holds this much. Only one piece is in memory at a time. */
const PIECE_CHARS = 128_000;

export interface ExportFile {
  fileName: string;
  mediaType: string;
  /** Each piece is read on demand, after access has been checked again. */
  pieces: AsyncGenerator<string, void>;
}

/** What is left to write of one conversation, as it stood when the export reached it. */
interface ExportCursor {
  ranges: HistoryRange[];
  fromSeq: number;
  lastSeq: number;
  pending: Message[];
  threads: Thread[];
}

/** A session and its descendants as one file, with just what the reader's pages would show. */
export class Exports {
  constructor(
    private readonly database: Database,
    private readonly sessionReader: SessionReader,
    private readonly clock: Clock,
  ) {}

  async open(identify: () => Promise<Reader>, id: string, kind: ExportFormat): Promise<ExportFile> {
    const format = FORMATS[kind]();
    return this.sessionReader.withSession(await identify(), "read", id, (top, projection) => {
      const session = projection.session(top);
      const opening = format.session(session, this.clock.now());
      const childIds = inReadingOrder(top, projection).toReversed();
      const cursor = cursorFor(top, projection);
      return {
        fileName: `${session.title}.${format.extension}`,
        mediaType: format.mediaType,
        pieces: this.pieces(identify, id, format, opening, cursor, childIds),
      };
    });
  }

  /** Takes `childIds` from the end. It holds no tree between pieces, since a reader may stall. */
  private async *pieces(
    identify: () => Promise<Reader>,
    id: string,
    format: ExportFormatter,
    opening: string,
    first: ExportCursor,
    childIds: string[],
  ): AsyncGenerator<string, void> {
    let cursor: ExportCursor | undefined = first;
    const isDone = (): boolean => !cursor && childIds.length === 0;

    const nextPiece = async (
      reader: Reader,
      top: Agent,
      projection: Projection,
    ): Promise<string> => {
      let text = "";
      while (text.length < PIECE_CHARS && !isDone()) {
        if (cursor) {
          const { threads } = cursor;
          for (const message of await this.take(cursor, projection)) {
            text += format.message(
              message,
              threads.filter(({ seq }) => seq === message.seq),
            );
          }
          if (cursor.fromSeq > cursor.lastSeq) cursor = undefined;
          continue;
        }
        const childId = required(childIds.pop(), "an export that is not done has a child left");
        const child = top.tree.agents.get(childId) as ChildAgent;
        const onResult = isExternal(child) ? threadsOf(child, projection) : [];
        text += format.child(projection.child(child), pathTo(child, top), onResult);
        const attempt = { action: "read", chat: top.tree.root.session, agent: child } as const;
        if (!isExternal(child) && may(reader, attempt)) cursor = cursorFor(child, projection);
      }
      return text;
    };

    yield opening;
    while (!isDone()) {
      await yieldToEventLoop(this.clock);
      const reader = await identify();
      yield await this.sessionReader.withSession(reader, "read", id, (top, projection) =>
        nextPiece(reader, top, projection),
      );
    }
    yield format.end();
  }

  /** The next few messages. The pending ones come with the last. */
  private async take(cursor: ExportCursor, projection: Projection): Promise<Message[]> {
    const { ranges, fromSeq, lastSeq, pending } = cursor;
    const throughSeq = Math.min(lastSeq, fromSeq + ROWS_PER_READ - 1);
    const rows = await runQuery(
      unpackRows(
        this.database
          .select(packedRow(messages))
          .from(messages)
          .where(and(inHistoryRanges(ranges), between(messages.seq, fromSeq, throughSeq)))
          .orderBy(messages.seq),
      ),
    );
    cursor.fromSeq = throughSeq + 1;
    const shown: Message[] = [];
    for (const row of rows.filter(isShownInTranscript)) {
      const message = projection.message(row, "all");
      // A link's projection has no such note, and so shows only the start.
      if (!message.notes.output) {
        shown.push(message);
        continue;
      }
      shown.push(projection.message(await this.withWholeAnswer(row, ranges), "all"));
      // One long answer at a time is enough to hold in memory.
      cursor.fromSeq = row.seq + 1;
      break;
    }
    return cursor.fromSeq > lastSeq ? [...shown, ...pending] : shown;
  }

  private async withWholeAnswer(row: MessageRow, ranges: HistoryRange[]): Promise<MessageRow> {
    const result = toolResultOf(row);
    const whole = await readOutput(this.database, ranges, result.callId);
    const parts = row.parts.map((part) =>
      whole && part === result ? { ...result, text: whole.text } : part,
    );
    return { ...row, parts };
  }
}

/** Each child comes before its own children, and they before its next sibling. */
function inReadingOrder(agent: Agent, projection: Projection): string[] {
  return agent.children
    .filter((child) => projection.hasCard(child))
    .flatMap((child) => [child.id, ...inReadingOrder(child, projection)]);
}

function cursorFor(agent: Agent, projection: Projection): ExportCursor {
  const { session, inbox } = agent;
  const { branch, inheritedSeq, lastSeq } = session;
  const pending = projection.pending(inbox, "all");
  // A branch shows the rows that it inherited, and a fork does not.
  const fromSeq = branch ? 1 : inheritedSeq + 1;
  const threads = threadsOf(agent, projection);
  return { ranges: historyRangesOf(session), fromSeq, lastSeq, pending, threads };
}

function threadsOf({ id, tree }: Agent, projection: Projection): Thread[] {
  return projection.threads(tree.threads.filter(({ sessionId }) => sessionId === id));
}

function pathTo(agent: Agent, top: Agent): string[] {
  return agent !== top && isChild(agent) ? [...pathTo(agent.parent, top), agent.entry.label] : [];
}
