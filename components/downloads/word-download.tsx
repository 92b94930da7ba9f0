import type { ReactNode } from "react";
import { DownloadButton, useDownload } from "@/components/ui/download-button";
import { loadScript } from "@/lib/client/browser/scripts";
import { useLiveSession } from "@/lib/client/live/use-live";
import type { WordSource } from "./word-file";

export function WordDownload({
  children,
  ...source
}: WordSource & { children?: ReactNode }): ReactNode {
  const live = useLiveSession();
  const [state, start] = useDownload();
  async function save(): Promise<void> {
    // The bundler evaluates this test, and so leaves the writer out of the server's code.
    if (typeof window !== "undefined") {
      await (await loadScript(() => import("./word-file"))).saveAsWord(source, live);
    }
  }
  return (
    <DownloadButton label="Download as DOCX" state={state} onClick={() => start(save)}>
      {children}
    </DownloadButton>
  );
}
