import { ChevronLast, ChevronLeft, ChevronRight, type LucideIcon, Shrink, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { navigateInspector } from "@/lib/client/inspector/location";
import { formatCount } from "@/lib/client/text/format";
import type { StepHeader } from "@/lib/domain/steps";

interface Props {
  step: StepHeader;
  nearby: StepHeader[];
}

const show = (step: string | null): void => navigateInspector({ step }, "replace");

export function StepButtons({ step, nearby, count }: Props & { count: number }): ReactNode {
  const beside = (offset: number): StepHeader | undefined =>
    nearby.find(({ number }) => number === step.number + offset);
  return (
    <div className="flex shrink-0 items-center">
      <StepButton icon={ChevronLeft} label="Previous step" to={beside(-1)?.id} />
      <output className="px-1 text-xs font-medium tabular-nums">
        Step {step.number} of {count}
      </output>
      <StepButton icon={ChevronRight} label="Next step" to={beside(1)?.id} />
      <StepButton icon={ChevronLast} label="Latest step" to={beside(1) && null} />
    </div>
  );
}

/** With nowhere to go it stays focusable, so that the keyboard keeps its place. */
function StepButton({
  to,
  ...button
}: {
  icon: LucideIcon;
  label: string;
  to?: string | null;
}): ReactNode {
  return (
    <IconButton
      {...button}
      aria-disabled={to === undefined}
      className="aria-disabled:opacity-45"
      onClick={() => to !== undefined && show(to)}
    />
  );
}

/** How the request grew from step to step, and how much of each was cached. For the pointer only. */
export function StepChart({ step, nearby }: Props): ReactNode {
  if (nearby.length < 2) return null;
  const most = Math.max(1, ...nearby.map(({ usage }) => usage?.inputTokens ?? 0));
  return (
    <div aria-hidden className="flex items-end gap-3">
      <div className="flex h-12 min-w-0 flex-1">
        {nearby.map(({ id, number, kind, usage }) => {
          const { inputTokens = 0, cachedTokens = 0 } = usage ?? {};
          return (
            <button
              key={id}
              type="button"
              tabIndex={-1}
              title={`Step ${number}: ${kind === "lost" ? "no reply" : `${formatCount(inputTokens)} tokens in, ${formatCount(cachedTokens)} cached`}`}
              onClick={() => show(id)}
              className={`flex max-w-6 min-w-0 flex-1 flex-col items-center justify-end border-b-2 px-px pb-0.5 hover:bg-wash ${id === step.id ? "border-ink" : "border-transparent *:opacity-60"}`}
            >
              {kind === "summary" && <Shrink className="size-2.5 text-soft" />}
              {kind === "lost" ? (
                <X className="size-3 text-bad" />
              ) : (
                <span
                  style={{ height: `${(inputTokens / most) * 75}%` }}
                  className="flex min-h-0.5 w-full flex-col justify-end overflow-hidden rounded-t-[2px] bg-accent"
                >
                  <span
                    style={{ height: `${(cachedTokens / (inputTokens || 1)) * 100}%` }}
                    className="bg-canvas/60"
                  />
                </span>
              )}
            </button>
          );
        })}
      </div>
      <p className="text-end text-xs text-muted @max-md:hidden">
        Input tokens by step
        <br />
        The pale part was cached
      </p>
    </div>
  );
}
