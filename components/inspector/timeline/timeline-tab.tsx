import { ChartNoAxesGantt, CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { useLive } from "@/lib/client/live/use-live";
import { useTracks } from "@/lib/client/timeline/use-tracks";
import { Loading } from "../controls";
import { Waterfall } from "./waterfall";

export function TimelineTab(): ReactNode {
  const { tracks, error } = useTracks();
  // A lost connection is reported elsewhere.
  const isReconnecting = useLive((state) => state.connection === "reconnecting");
  const failure = error && !(tracks && isReconnecting) && (
    <div className="p-3">
      <Callout tone="bad" icon={CircleAlert}>
        {error}
      </Callout>
    </div>
  );
  if (!tracks) return failure || <Loading />;
  const isEmpty = [...tracks.byId.values()].every(({ items }) => items.length === 0);
  return (
    <>
      {failure}
      {isEmpty ? (
        <EmptyState
          icon={ChartNoAxesGantt}
          title="Nothing has run yet"
          text="Model calls, tools and waits appear here as they happen, for this agent and each of its children."
        />
      ) : (
        <Waterfall tracks={tracks} />
      )}
    </>
  );
}
