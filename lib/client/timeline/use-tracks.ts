import { useEffect, useState } from "react";
import { errorMessage } from "@/lib/util/problem";
import { request } from "../api/http";
import type { LiveSession, LiveState } from "../live/live-session";
import { useLiveSession } from "../live/use-live";
import { EMPTY_TRACKS, mergeTimelineUpdate, type Tracks } from "./tracks";

/** However many events arrive, updates are fetched no more often than this. */
const PAUSE_MS = 400;
/** A wide tree takes longer to draw, and typing must get its turn. */
const WIDE = { lanes: 100, pauseMs: 1_000 };
const PAUSE_AFTER_ERROR_MS = 5_000;

interface TracksState {
  /** Undefined until the first answer. */
  tracks?: Tracks;
  error?: string;
}

/** The open session's timeline. After the first answer, only what has changed is fetched. */
export function useTracks(): TracksState {
  const live = useLiveSession();
  const [followed, setFollowed] = useState<TracksState>({});
  useEffect(() => follow(live, setFollowed), [live]);
  return followed;
}

/** Whatever changes a timeline changes one of these, within the pause. */
function changeSignalsOf({ session, subtree, draft, connection }: LiveState): unknown[] {
  return [session, subtree.cards, subtree.progress, draft?.activity, connection];
}

function follow(live: LiveSession, onChange: (followed: TracksState) => void): () => void {
  let tracks: Tracks | undefined;
  let signals: unknown[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isOver = false;

  async function fetchUpdate(): Promise<void> {
    const state = live.get();
    signals = changeSignalsOf(state);
    const known = tracks ?? EMPTY_TRACKS;
    try {
      const update = await request("GET /sessions/{id}/timeline", {
        params: { id: state.session.id },
        query: { since: known.at },
        shareToken: live.visit?.token,
      });
      tracks = mergeTimelineUpdate(known, update);
      if (isOver) return;
      onChange({ tracks });
      timer = undefined;
      check();
    } catch (error) {
      if (isOver) return;
      onChange({ tracks, error: errorMessage(error) });
      timer = setTimeout(() => void fetchUpdate(), PAUSE_AFTER_ERROR_MS);
    }
  }

  function check(): void {
    const state = live.get();
    if (timer !== undefined || state.connection !== "live") return;
    if (changeSignalsOf(state).some((signal, at) => signal !== signals[at])) {
      const isWide = (tracks?.byId.size ?? 0) > WIDE.lanes;
      timer = setTimeout(() => void fetchUpdate(), isWide ? WIDE.pauseMs : PAUSE_MS);
    }
  }

  timer = setTimeout(() => void fetchUpdate());
  const unsubscribe = live.subscribe(check);
  return () => {
    isOver = true;
    clearTimeout(timer);
    unsubscribe();
  };
}
