import { MonitorOff } from "lucide-react";
import type { ReactNode } from "react";
import { Callout } from "./callout";

const LOOPBACK_HOST = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** Warns of a link that is meant for someone else, but points at this machine. */
export function LoopbackWarning({ link }: { link: string }): ReactNode {
  const { hostname, origin } = new URL(link);
  if (!LOOPBACK_HOST.test(hostname)) return null;
  return (
    <Callout tone="warn" icon={MonitorOff}>
      Links begin with {origin}, which works on this machine only. For others to open them, set
      SKEIN_URL and SKEIN_HOST.
    </Callout>
  );
}
