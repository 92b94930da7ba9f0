import { ListTree, Search, SearchX } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { Select } from "@/components/ui/select-field";
import { Skeleton } from "@/components/ui/skeleton";
import { navigateInspector, useInspectorLocation } from "@/lib/client/inspector/location";

/** How long after the last key press the URL is updated. */
export const URL_DEBOUNCE_MS = 150;

export const SMALL_CONTROL_CLASSES =
  "h-7 rounded-md border border-edge bg-raised text-xs outline-offset-0";

export function Toolbar({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="flex shrink-0 flex-wrap items-center gap-1.5 border-b px-3 py-2">
      {children}
    </div>
  );
}

/** Edits the address's `q`. */
export function SearchField({ label, hint = label }: { label: string; hint?: string }): ReactNode {
  const stored = useInspectorLocation().get("q") ?? "";
  const [text, setText] = useState(stored);
  const [isTyping, setTyping] = useState(false);
  // The field runs ahead of the address only until that has caught up.
  if (isTyping && text === stored) setTyping(false);
  useEffect(() => {
    if (!isTyping) return undefined;
    const timer = setTimeout(() => navigateInspector({ q: text }, "replace"), URL_DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [text, isTyping]);
  return (
    <div className="relative min-w-28 flex-1">
      <Search className="pointer-events-none absolute inset-y-0 start-2 my-auto size-3.5 text-muted" />
      <input
        type="search"
        aria-label={label}
        placeholder={hint}
        maxLength={200}
        value={isTyping ? text : stored}
        onChange={({ target }) => {
          setText(target.value);
          setTyping(true);
        }}
        className={`w-full ps-7 pe-2 ${SMALL_CONTROL_CLASSES}`}
      />
    </div>
  );
}

interface ParameterSelectProps {
  label: string;
  /** The address's parameter that it edits. */
  parameter: string;
  /** Each value with its name. The first is what an address without the parameter means. */
  options: [value: string, name: string][];
}

export function ParameterSelect({ label, parameter, options }: ParameterSelectProps): ReactNode {
  const usual = options[0]![0];
  return (
    <Select
      aria-label={label}
      options={options}
      value={useInspectorLocation().get(parameter) ?? usual}
      onChange={(value) => navigateInspector({ [parameter]: value === usual ? null : value })}
      className={`max-w-36 px-2 ${SMALL_CONTROL_CLASSES}`}
    />
  );
}

export function ClearFilter(look: ComponentProps<typeof Button>): ReactNode {
  return (
    <Button {...look} onClick={() => navigateInspector({ q: null, status: null, cause: null })}>
      Clear the filter
    </Button>
  );
}

/** Counts what the rows above it hold. */
export function Footer({
  action,
  children,
}: {
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="flex min-h-8 shrink-0 items-center justify-between gap-2 border-t ps-3 pe-1 text-xs text-muted tabular-nums">
      <p>{children}</p>
      {action}
    </div>
  );
}

export function NoChildren(): ReactNode {
  return (
    <EmptyState
      icon={ListTree}
      title="No children yet"
      text="When the agent delegates, each child appears here with its status, time and cost."
    />
  );
}

export function NoMatch(): ReactNode {
  return (
    <EmptyState icon={SearchX} title="Nothing matches" text="No child fits this search and filter.">
      <ClearFilter />
    </EmptyState>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="px-4 py-2">
      <Skeleton label="Loading the inspector" bars={["h-5 w-2/3", "h-5", "h-5 w-1/2"]} />
    </div>
  );
}

/** Why the latest load failed. Earlier data stays on screen, and may be out of date. */
export function LoadError({
  error,
  refetch,
}: {
  error: Error | null;
  refetch: () => unknown;
}): ReactNode {
  if (!error) return null;
  return (
    <div className="flex shrink-0 items-center justify-between gap-2 px-3 py-2">
      <ErrorMessage error={error} />
      <Button size="small" onClick={() => void refetch()}>
        Try again
      </Button>
    </div>
  );
}
