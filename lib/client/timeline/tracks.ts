import type { Lane, Timeline } from "@/lib/domain/timeline";
import { spansOf, type Span } from "./spans";

/** A lane, ready to draw. It stays the same object while nothing happens in it. */
export interface Track {
  lane: Lane;
  spans: Span[];
  /** By activation of a child, the span of the step that read its notice. */
  readers: ReadonlyMap<string, Span>;
}

export interface Tracks {
  at: number;
  byId: ReadonlyMap<string, Track>;
}

export const NO_TRACKS: Tracks = { at: 0, byId: new Map() };

/** Adds the answer to a request with `since: known.at`. */
export function withNews(known: Tracks, { at, lanes }: Timeline): Tracks {
  const byId = new Map(known.byId);
  const older = <Entry extends { at: number }>(entries: Entry[] = []): Entry[] =>
    entries.filter((entry) => entry.at < known.at);
  for (const news of lanes) {
    const before = byId.get(news.id)?.lane;
    const lane = {
      ...news,
      steps: [...older(before?.steps), ...news.steps],
      answers: [...older(before?.answers), ...news.answers],
      moments: [...older(before?.moments), ...news.moments],
    };
    byId.set(lane.id, trackOf(lane));
  }
  return { at, byId };
}

function trackOf(lane: Lane): Track {
  const spans = spansOf(lane);
  const readers = new Map<string, Span>();
  for (const span of spans) for (const id of span.step?.read ?? []) readers.set(id, span);
  return { lane, spans, readers };
}
