import { type ReactNode, useEffect, useState } from "react";
import { apiUrl } from "@/lib/api-client/endpoint";
import { FRAME_SANDBOX } from "@/lib/domain/previews";

/** Runs HTML apart from this page. `lib/net/server/preview-frame.ts` is the other side. */
export function HtmlFrame({ html, name }: { html: string; name: string }): ReactNode {
  const [frame, setFrame] = useState<HTMLIFrameElement>();
  // A sandboxed frame has no origin by which to address it.
  useEffect(() => frame?.contentWindow?.postMessage(html, "*"), [frame, html]);
  return (
    <iframe
      title={name}
      src={apiUrl("GET /preview-frame")}
      sandbox={FRAME_SANDBOX}
      referrerPolicy="no-referrer"
      onLoad={({ currentTarget }) => setFrame(currentTarget)}
      className="min-h-0 w-full flex-1 scheme-light"
    />
  );
}
