import { vi } from "vitest";
import type { SnapshotEvent } from "@/lib/domain/events";
import { MAX_PAGE_SIZE } from "@/lib/domain/limits";
import type { InputMode, MessageView } from "@/lib/domain/message";
import { OPERATOR } from "@/lib/domain/principal";
import type { NewChild } from "@/lib/domain/requests";
import type { Sessions } from "@/lib/services/sessions";
import { eventsOf } from "./events";
import { brief } from "./model";
import { eventually, PATIENCE } from "./waiting";

export type TestSession = ReturnType<typeof sessionAt>;

/** One session as the operator uses it, through whichever engine is running. */
export function sessionAt(sessions: () => Sessions, id: string) {
  const children = async (of = id) => (await sessions().children(OPERATOR, of)).children;
  const messages = async (view: MessageView = "people") =>
    (await sessions().messages(OPERATOR, id, { view, limit: MAX_PAGE_SIZE })).messages;

  /** Its Session, and for a child also the fields of its Child. */
  async function state() {
    const session = await sessions().get(OPERATOR, id);
    const siblings = session.parentId ? await children(session.parentId) : [];
    return { ...session, ...siblings.find((child) => child.id === id) };
  }

  async function snapshot() {
    const events = eventsOf(await sessions().watch(OPERATOR, id));
    const { value } = await events.next();
    await events.return();
    return value as SnapshotEvent;
  }

  return {
    id,
    state,
    snapshot,
    messages,
    children: () => children(),
    statuses: async () => (await children()).map((child) => child.status),
    texts: async (view?: MessageView) => (await messages(view)).map((message) => message.text),
    /** Whether they are still in its inbox or already in its conversation. */
    notices: async () => (await messages("all")).filter((message) => message.notes.delivered),
    send: (text: string, mode?: InputMode) => sessions().send(OPERATOR, id, { text, mode }),
    stop: (scope: "turn" | "tree" = "turn") => sessions().stop(OPERATOR, id, scope),
    resume: () => sessions().resume(OPERATOR, id),
    watch: () => sessions().watch(OPERATOR, id),

    async start(label: string, options: Partial<NewChild> = {}) {
      const child = await sessions().startChild(OPERATOR, id, { ...brief(label), ...options });
      return sessionAt(sessions, child.id);
    },
    /** Waits until it has a child with this label. */
    async child(label: string) {
      const find = async () => (await children()).find((child) => child.label === label);
      return sessionAt(sessions, (await vi.waitUntil(find, PATIENCE)).id);
    },
    reaches: (expected: object) => eventually(state).toMatchObject(expected),
    /** Waits until no work is under way in it or beneath it. */
    rests: () => eventually(state).toMatchObject({ busy: false }),
    /** Waits until its model call in flight has streamed this text. */
    streams: (text: string) => eventually(snapshot).toMatchObject({ draft: { text } }),
  };
}
