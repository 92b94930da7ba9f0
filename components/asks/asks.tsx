import type { ReactNode } from "react";
import { onDemand } from "@/components/ui/on-demand";
import { useLive } from "@/lib/client/live/use-live";

const AskTray = onDemand(async () => (await import("./ask-tray")).AskTray);

/** What this session and its descendants need from a person. Most pages never load the rest. */
export function Asks(): ReactNode {
  const oldest = useLive((state) => state.session.asks[0]);
  return (
    <>
      <output className="sr-only">{oldest && `${oldest.asker.name} is waiting for you.`}</output>
      {oldest && <AskTray />}
    </>
  );
}
