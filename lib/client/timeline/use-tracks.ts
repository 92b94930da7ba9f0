import { useEffect, useState } from "react";
import { messageOf } from "@/lib/domain/problem";
import type { Timeline } from "@/lib/domain/timeline";
import { request, sessionPath } from "../http";
import type { LiveSession, LiveState } from "../live-session";
import { useLiveSession } from "../use-live";
import { NO_TRACKS, withNews, type Tracks } from "./tracks";

/** However many events arrive, updates are fetched no more often than this. */
const PAUSE_MS = 400;
/** A wide tree takes longer to draw, and typing must get its turn. */
const WIDE = { lanes: 100, pauseMs: 1_000 };
const PAUSE_AFTER_ERROR_MS = 5_000;

interface Followed {
  /** Undefined until the first answer. */
  tracks?: Tracks;
  error?: string;
}

/** The open session's timeline. After the first answer, only what has changed is fetched. */
export function useTracks(): Followed {
  const live = useLiveSession();
  const [followed, setFollowed] = useState<Followed>({});
  useEffect(() => follow(live, setFollowed), [live]);
  return followed;
}

/** Whatever changes a timeline changes one of these, within the pause. */
function signsOf({ session, family, draft, connection }: LiveState): unknown[] {
  return [session, family.cards, family.progress, draft?.activity, connection];
}

function follow(live: LiveSession, tell: (followed: Followed) => void): () => void {
  let tracks: Tracks | undefined;
  let signs: unknown[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isOver = false;

  async function fetchNews(): Promise<void> {
    const state = live.get();
    signs = signsOf(state);
    const known = tracks ?? NO_TRACKS;
    const path = `${sessionPath(state.session.id)}/timeline?since=${known.at}`;
    try {
      tracks = withNews(known, await request<Timeline>("GET", path, undefined, live.visit?.token));
      if (isOver) return;
      tell({ tracks });
      timer = undefined;
      check();
    } catch (error) {
      if (isOver) return;
      tell({ tracks, error: messageOf(error) });
      timer = setTimeout(() => void fetchNews(), PAUSE_AFTER_ERROR_MS);
    }
  }

  function check(): void {
    const state = live.get();
    if (timer !== undefined || state.connection !== "live") return;
    if (signsOf(state).some((sign, at) => sign !== signs[at])) {
      const isWide = (tracks?.byId.size ?? 0) > WIDE.lanes;
      timer = setTimeout(() => void fetchNews(), isWide ? WIDE.pauseMs : PAUSE_MS);
    }
  }

  timer = setTimeout(() => void fetchNews());
  const unsubscribe = live.subscribe(check);
  return () => {
    isOver = true;
    clearTimeout(timer);
    unsubscribe();
  };
}
