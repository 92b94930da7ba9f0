import { type ReactNode, useCallback, useState } from "react";
import { getOrCreate } from "@/lib/util/maps";

/** Rows are drawn this far ahead of the reader, so that they never see one arrive. */
const OVERSCAN_MARGIN = "800px 0px";

type Listener = (entry: IntersectionObserverEntry) => void;

const listeners = new WeakMap<Element, Listener>();
const observers = new WeakMap<Element, IntersectionObserver>();

/** Reports when an element nears or leaves the view of the transcript that holds it. */
export function observeNearViewport(element: Element, listener: Listener): () => void {
  const root = element.closest("[data-transcript]") ?? document.documentElement;
  const observer = getOrCreate(
    observers,
    root,
    () =>
      new IntersectionObserver(
        (entries) => entries.forEach((entry) => listeners.get(entry.target)?.(entry)),
        { root, rootMargin: OVERSCAN_MARGIN },
      ),
  );
  listeners.set(element, listener);
  observer.observe(element);
  return () => observer.unobserve(element);
}

interface Props {
  /** While false, the content is drawn wherever it is. */
  windowed: boolean;
  /** Whether to draw it before it is known to be near. */
  eager: boolean;
  estimatedHeight: number;
  className?: string;
  /** Called with the height that the placeholder will hold. Must be a stable function. */
  onHold?: (height: number) => void;
  /** A function is called only while the content is drawn. */
  children: ReactNode | (() => ReactNode);
}

/**
 * Draws its content only near the view, and holds its height elsewhere. Rows stay in normal flow,
 * so a transcript can become windowed as it grows without anything moving.
 */
export function NearViewport({
  windowed,
  eager,
  estimatedHeight,
  className,
  onHold,
  children,
}: Props): ReactNode {
  const [heldHeight, setHeldHeight] = useState(windowed && !eager ? estimatedHeight : null);
  const watch = useCallback(
    (element: HTMLDivElement) =>
      observeNearViewport(element, ({ isIntersecting, boundingClientRect }) => {
        element.toggleAttribute("data-far", !isIntersecting);
        if (windowed && !isIntersecting) onHold?.(boundingClientRect.height);
        setHeldHeight(windowed && !isIntersecting ? boundingClientRect.height : null);
      }),
    [windowed, onHold],
  );
  const isHeld = windowed && heldHeight !== null;
  return (
    <div ref={watch} className={className} style={isHeld ? { height: heldHeight } : undefined}>
      {!isHeld && (typeof children === "function" ? children() : children)}
    </div>
  );
}
