import { Download } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Button } from "./button";

type DownloadState = "idle" | "busy" | Error;

/** The state of a file that the browser makes and saves, and how to start on one. */
export function useDownload(): [DownloadState, (save: () => Promise<void>) => void] {
  const [state, setState] = useState<DownloadState>("idle");
  function start(save: () => Promise<void>): void {
    if (state === "busy") return;
    setState("busy");
    save().then(() => setState("idle"), setState);
  }
  return [state, start];
}

export function DownloadButton({
  label,
  state,
  children,
  ...props
}: ComponentProps<"button"> & { label: string; state: DownloadState }): ReactNode {
  const isBusy = state === "busy";
  return (
    <>
      <Button
        variant="ghost"
        size="small"
        aria-label={label}
        aria-busy={isBusy}
        title={label}
        {...props}
      >
        <Download className={isBusy ? "animate-pulse text-accent" : undefined} />
        {children}
      </Button>
      {state instanceof Error && (
        <span role="alert" className="px-1 text-xs text-bad">
          Not saved: {state.message}
        </span>
      )}
    </>
  );
}
