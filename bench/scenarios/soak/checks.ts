import type { Message } from "@/lib/domain/message";
import type { Child } from "@/lib/domain/session";

/** One chat or child, as the API serves it after the soak. */
export interface StoredSession {
  id: string;
  /** A parent that was stopped for good never reads what arrives afterwards. */
  canRead: boolean;
  messages: Pick<Message, "text" | "pending" | "notes">[];
  children: Pick<Child, "id" | "delivery" | "stopReason">[];
}

/** How far each may rise from the first third of the samples to the last and still be flat. */
export const ALLOWED_RISE = {
  heapMb: 8,
  residentMb: 50,
  descriptors: 15,
  handles: 15,
  threads: 2,
  processes: 0,
};

export type Vitals = Record<keyof typeof ALLOWED_RISE, number>;

export interface Trend {
  name: keyof Vitals;
  early: number;
  late: number;
}

export function messageFaults(session: StoredSession, acknowledged: string[]): string[] {
  return acknowledged.flatMap((text) => {
    const count = session.messages.filter((message) => message.text === text).length;
    return count === 1 ? [] : [`"${text}" is stored ${count} times in ${session.id}.`];
  });
}

/** `noticesRead` is the model's own count, by child. */
export function noticeFaults(session: StoredSession, noticesRead: Map<string, number>): string[] {
  return session.children.flatMap(({ id, delivery, stopReason }) => {
    if (stopReason === null) return [`The child ${id} never ended.`];
    const notices = session.messages.filter(({ notes }) => notes.delivered?.childId === id);
    const owed = delivery === "parent" ? 1 : 0;
    if (notices.length !== owed) return [`The child ${id} has ${notices.length} notices.`];
    const read = noticesRead.get(id) ?? 0;
    const isUnread = session.canRead && (read < owed || notices.some(({ pending }) => pending));
    if (isUnread) return [`The notice of ${id} never reached the model.`];
    return read > owed ? [`The model read ${read} notices of ${id} in one request.`] : [];
  });
}

/** By medians, so that a command or a burst that happens to be running does not count. */
export function trendsOf(samples: Vitals[]): Trend[] {
  const third = Math.floor(samples.length / 3);
  if (third === 0) throw new Error(`${samples.length} samples are too few to show a trend.`);
  const median = (some: Vitals[], name: keyof Vitals): number =>
    some.map((sample) => sample[name]).toSorted((a, b) => a - b)[Math.floor(third / 2)]!;
  return (Object.keys(ALLOWED_RISE) as (keyof Vitals)[]).map((name) => ({
    name,
    early: median(samples.slice(0, third), name),
    late: median(samples.slice(-third), name),
  }));
}

export function growthFaults(trends: Trend[]): string[] {
  return trends
    .filter(({ name, early, late }) => late - early > ALLOWED_RISE[name])
    .map(({ name, early, late }) => `${name} rose from ${early.toFixed(0)} to ${late.toFixed(0)}.`);
}
