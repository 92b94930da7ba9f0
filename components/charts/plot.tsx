import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useCallback,
  useState,
} from "react";
import { type Tooltip, tooltipAt } from "@/lib/charts/tooltips";
import type { Picture } from "./pictures";

/** A wide chart shrinks this far, and then scrolls. */
const MIN_SCALE = 0.75;

/** A drawn chart, whose values show by pointer, by finger, and by the arrow keys. */
export function Plot({ picture, title }: { picture: Picture; title: string }): ReactNode {
  const { svg, width, height, tooltips } = picture;
  const [at, setAt] = useState<number>();
  const shown = at === undefined ? undefined : tooltips[at];
  const insert = useCallback(
    (frame: HTMLElement | null) => frame?.replaceChildren(svg.cloneNode(true)),
    [svg],
  );

  function point({ currentTarget, clientX, clientY }: PointerEvent): void {
    const frame = currentTarget.getBoundingClientRect();
    const scale = width / frame.width;
    setAt(tooltipAt(tooltips, (clientX - frame.x) * scale, (clientY - frame.y) * scale));
  }

  function step(event: KeyboardEvent): void {
    const last = tooltips.length - 1;
    const [next, previous] = [Math.min((at ?? -1) + 1, last), Math.max((at ?? 0) - 1, 0)];
    const to = { ArrowRight: next, ArrowLeft: previous, Home: 0, End: last }[event.key];
    if (event.key === "Escape" && shown) event.stopPropagation();
    else if (to === undefined) return;
    event.preventDefault();
    setAt(to);
  }

  return (
    <div className="overflow-x-auto p-1">
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- Keys only read it. */}
      <figure
        aria-label={title}
        aria-description="The left and right arrow keys read its values."
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- As above.
        tabIndex={0}
        style={{ maxWidth: width, minWidth: width * MIN_SCALE }}
        className="relative mx-auto rounded-sm"
        onPointerDown={point}
        onPointerMove={point}
        onPointerLeave={({ pointerType }) => pointerType === "mouse" && setAt(undefined)}
        onBlur={() => setAt(undefined)}
        onKeyDown={step}
      >
        <div ref={insert} className="contain-paint *:h-auto *:w-full" />
        <output>{shown && <TooltipBox {...shown} of={{ width, height }} />}</output>
      </figure>
    </div>
  );
}

/** It stands above or below its mark, wherever there is more room, and within the chart's width. */
function TooltipBox({
  lines,
  box,
  of,
}: Tooltip & { of: { width: number; height: number } }): ReactNode {
  const [x, y] = [(box.x + box.width / 2) / of.width, (box.y + box.height / 2) / of.height];
  const [left, top] = [`${x * 100}%`, `${y * 100}%`];
  const side = y < 0.5 ? { top: `calc(${top} + 12px)` } : { bottom: `calc(100% - ${top} + 12px)` };
  return (
    <>
      <span
        style={{ left, top }}
        className="pointer-events-none absolute size-2.5 -translate-1/2 rounded-full border-2 border-raised bg-ink"
      />
      <span
        style={{ ...side, left, translate: `-${left}` }}
        className="pointer-events-none absolute grid w-max max-w-[min(100%,24rem)] grid-cols-[auto_auto] gap-x-3 gap-y-0.5 rounded-lg border bg-raised px-2.5 py-1.5 text-xs shadow-float"
      >
        {lines.map(({ name, value }, line) => (
          <span key={line} className="contents">
            <span className="text-muted">{name} </span>
            <span className="text-end font-medium text-ink tabular-nums">{value} </span>
          </span>
        ))}
      </span>
    </>
  );
}
