import type { PresenceEvent, TypingEvent } from "@/lib/domain/chats";
import type { NamedPerson } from "@/lib/domain/mentions";
import { encodeEvent } from "./viewer";

/** A reader with this many of these events unread is cut off, and starts again. */
const MAX_BACKLOG_EVENTS = 1_000;

interface Attendee {
  person: NamedPerson;
  send(bytes: Uint8Array): void;
}

/**
 * Who has which session open. It lives in memory, keeps no timer, and writes only to the streams
 * of the people it tracks, so a share link or an API key receives no presence events.
 */
export class PresenceTracker {
  private readonly rooms = new Map<string, Set<Attendee>>();

  /** Adds presence events to a session's stream, and lists the person while it stays open. */
  track(
    sessionId: string,
    { id, name }: NamedPerson,
    events: ReadableStream<Uint8Array>,
  ): ReadableStream<Uint8Array> {
    const reader = events.getReader();
    let attendee: Attendee | undefined;
    let isCancelled = false;
    const leave = (): void => attendee && this.leave(sessionId, attendee);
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
          if (attendee) return;
          // Only now, because the snapshot comes first.
          attendee = {
            person: { id, name },
            send(bytes) {
              if ((controller.desiredSize ?? 0) > -MAX_BACKLOG_EVENTS) controller.enqueue(bytes);
              else void reader.cancel();
            },
          };
          this.enter(sessionId, attendee);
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

  noteTyping(sessionId: string, { id, name }: NamedPerson): void {
    const others = [...(this.rooms.get(sessionId) ?? [])].filter(({ person }) => person.id !== id);
    broadcast(others, { type: "typing", sessionId, person: { id, name } });
  }

  private enter(sessionId: string, attendee: Attendee): void {
    const room = this.rooms.get(sessionId) ?? new Set<Attendee>();
    this.rooms.set(sessionId, room.add(attendee));
    announce(sessionId, room, attendee);
  }

  private leave(sessionId: string, attendee: Attendee): void {
    const room = this.rooms.get(sessionId);
    if (!room?.delete(attendee)) return;
    if (room.size === 0) this.rooms.delete(sessionId);
    announce(sessionId, room, attendee);
  }
}

/** Sends nothing if only one person is present, however many tabs they have open. */
function announce(sessionId: string, room: Set<Attendee>, moved: Attendee): void {
  const people = [...new Map([...room].map(({ person }) => [person.id, person])).values()];
  if (people.some(({ id }) => id !== moved.person.id)) {
    broadcast(room, { type: "presence", sessionId, people });
  }
}

function broadcast(attendees: Iterable<Attendee>, event: PresenceEvent | TypingEvent): void {
  const bytes = encodeEvent(event);
  for (const attendee of attendees) attendee.send(bytes);
}
