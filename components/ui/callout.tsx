import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { NoAnswer, outageStore } from "@/lib/client/api/outages";
import { useExternalStore } from "@/lib/client/state/use-external-store";

const TONES = {
  plain: "bg-panel *:[svg]:text-muted",
  good: "border-good/25 bg-good/6 *:[svg]:text-good",
  warn: "border-warn/25 bg-warn/6 *:[svg]:text-warn",
  bad: "border-bad/25 bg-bad/6 *:[svg]:text-bad",
};

interface Props {
  tone: keyof typeof TONES;
  icon: LucideIcon;
  action?: ReactNode;
  children: ReactNode;
}

/** A state that the reader should know about, and what they can do about it. */
export function Callout({ tone, icon: Icon, action, children }: Props): ReactNode {
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={`flex items-start gap-2.5 rounded-xl border py-2 ps-3 pe-2 ${TONES[tone]}`}
    >
      <Icon className="mt-1.5" />
      <div className="max-h-32 min-w-0 flex-1 overflow-y-auto py-1 wrap-anywhere">{children}</div>
      {action}
    </div>
  );
}

/** Shows why a request failed. Renders nothing without an error. */
export function ErrorMessage({
  error,
  className = "",
}: {
  error: Error | null;
  className?: string;
}): ReactNode {
  const isOver = useExternalStore(outageStore, () => error instanceof NoAnswer && error.isOver());
  if (!error) return null;
  if (isOver) {
    return (
      <output className={`block text-sm text-muted ${className}`}>
        The connection is back. Try again if nothing has happened.
      </output>
    );
  }
  return (
    <p role="alert" className={`flex gap-1.5 text-sm text-bad wrap-anywhere ${className}`}>
      <CircleAlert className="mt-0.5" />
      {error.message}
    </p>
  );
}
