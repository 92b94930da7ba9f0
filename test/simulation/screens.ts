import { nextTick } from "node:process";
import { isDeepStrictEqual } from "node:util";
import { initialSessionState, reduceSession } from "@/lib/client/live/session-state";
import type { SnapshotEvent } from "@/lib/domain/events";
import { OPERATOR } from "@/lib/domain/principal";
import { eventIn } from "../engine/harness/events";
import type { Process, World } from "./world";

type Screen = Awaited<ReturnType<typeof open>>;

/** Follows a session with the page's own reducer. */
async function open(process: Process, sessionId: string) {
  const reader = (await process.engine!.sessions.watch(OPERATOR, sessionId)).getReader();
  const next = async () => {
    const { value } = await reader.read();
    return value && eventIn(value);
  };
  const snapshot = (await next()) as SnapshotEvent;
  const state = reduceSession(initialSessionState(snapshot.session), snapshot);
  const screen = { process, sessionId, reader, state };
  void (async () => {
    for (let event = await next(); event; event = await next()) {
      if (event.type === "update") screen.state = reduceSession(screen.state, event);
    }
  })();
  return screen;
}

function shownOn({ state }: Screen) {
  const { session, messages, pending, draft, subtree, workflows } = state;
  const cards = [...subtree.cards.values()].map((card) => {
    const { activity, retrying, tail } = subtree.progress.get(card.id)!;
    return { ...card, activity, retrying, tail };
  });
  // A snapshot has only the newest page.
  return { session, messages: messages.slice(-100), pending, draft, cards, workflows };
}

/** A page that has followed the events must show just what a page that opens now would show. */
export class Screens {
  private readonly screens: Screen[] = [];

  constructor(private readonly world: World) {}

  /** Opens another page on the session, and compares it with one that is open already. */
  async openOn(sessionId: string) {
    const { process } = this.world;
    const fresh = await open(process, sessionId);
    const old = this.screens.find((one) => one.process === process && one.sessionId === sessionId);
    this.screens.push(fresh);
    // Both pages read all that has been sent to them, with no time passing.
    await new Promise(nextTick);
    if (!old || !process.engine) return;
    this.world.count("second tab");
    for (const [part, shown] of Object.entries(shownOn(old))) {
      if (isDeepStrictEqual(shown, shownOn(fresh)[part])) continue;
      this.world.violation(`Two pages on ${sessionId} differ in their ${part}`);
    }
  }

  /** The sessions that are being watched. */
  sessionIds() {
    const live = this.screens.filter(({ process }) => !process.dead);
    return [...new Set(live.map(({ sessionId }) => sessionId))];
  }

  async closeAll() {
    for (const { reader } of this.screens) await reader.cancel();
  }
}
