import type { PresenceEvent, TypingEvent } from "@/lib/domain/chats";
import type { Named } from "@/lib/domain/mentions";
import { encodeEvent } from "./viewer";

/** A reader with this many of these events unread is cut off, and starts again. */
const MAX_BACKLOG_EVENTS = 1_000;

interface Seat {
  person: Named;
  send(bytes: Uint8Array): void;
}

/**
 * Who has which session open. It lives in memory, keeps no timer, and writes only to the streams
 * of the people it tracks, so a share link or an API key receives no presence events.
 */
export class Presence {
  private readonly rooms = new Map<string, Set<Seat>>();

  /** Adds presence events to a session's stream, and lists the person while it stays open. */
  seat(
    sessionId: string,
    { id, name }: Named,
    events: ReadableStream<Uint8Array>,
  ): ReadableStream<Uint8Array> {
    const reader = events.getReader();
    let seat: Seat | undefined;
    let isCancelled = false;
    const leave = (): void => seat && this.leave(sessionId, seat);
    return new ReadableStream<Uint8Array>(
      {
        pull: async (controller) => {
          const { done, value } = await reader.read();
          if (isCancelled) return;
          if (done) {
            leave();
            return controller.close();
          }
          controller.enqueue(value);
          if (seat) return;
          // Only now, because the snapshot comes first.
          seat = {
            person: { id, name },
            send(bytes) {
              if (controller.desiredSize! > -MAX_BACKLOG_EVENTS) controller.enqueue(bytes);
              else void reader.cancel();
            },
          };
          this.enter(sessionId, seat);
        },
        cancel() {
          isCancelled = true;
          leave();
          return reader.cancel();
        },
      },
      { highWaterMark: 0 },
    );
  }

  noteTyping(sessionId: string, { id, name }: Named): void {
    const others = [...(this.rooms.get(sessionId) ?? [])].filter(({ person }) => person.id !== id);
    tell(others, { type: "typing", sessionId, person: { id, name } });
  }

  private enter(sessionId: string, seat: Seat): void {
    const room = this.rooms.get(sessionId) ?? new Set<Seat>();
    this.rooms.set(sessionId, room.add(seat));
    announce(sessionId, room, seat);
  }

  private leave(sessionId: string, seat: Seat): void {
    const room = this.rooms.get(sessionId);
    if (!room?.delete(seat)) return;
    if (room.size === 0) this.rooms.delete(sessionId);
    announce(sessionId, room, seat);
  }
}

/** Sends nothing if only one person is present, however many tabs they have open. */
function announce(sessionId: string, room: Set<Seat>, moved: Seat): void {
  const people = [...new Map([...room].map(({ person }) => [person.id, person])).values()];
  if (people.some(({ id }) => id !== moved.person.id)) {
    tell(room, { type: "presence", sessionId, people });
  }
}

function tell(seats: Iterable<Seat>, event: PresenceEvent | TypingEvent): void {
  const bytes = encodeEvent(event);
  for (const seat of seats) seat.send(bytes);
}
