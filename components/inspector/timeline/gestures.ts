const WHEEL_PX_PER_DOUBLING = 160;
/** A press that moves less than this is a click. */
const MIN_DRAG_PX = 4;

export interface GestureHandlers {
  /** `clientX` is the point that stays where it is. */
  zoom(factor: number, clientX: number): void;
  pan(px: number): void;
}

/**
 * Pinch, or the wheel with Ctrl or ⌘, zooms. A drag or a sideways wheel pans. The plain wheel is
 * left to scroll the rows, except over an element marked `data-zooms`.
 */
export function listenForGestures(area: HTMLElement, gestures: GestureHandlers): () => void {
  const pressed = new Map<number, number>();
  let draggedPx = 0;
  const listening = new AbortController();
  const { signal } = listening;

  function onWheel(event: WheelEvent): void {
    const { deltaX, deltaY, deltaMode, ctrlKey, metaKey, shiftKey, clientX } = event;
    const unitPx = deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 16;
    const zooms = ctrlKey || metaKey || (event.target as Element).closest("[data-zooms]");
    if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) gestures.pan((deltaX || deltaY) * unitPx);
    else if (zooms) gestures.zoom(2 ** ((-deltaY * unitPx) / WHEEL_PX_PER_DOUBLING), clientX);
    else return;
    event.preventDefault();
  }

  function onDown({ button, pointerId, clientX, target }: PointerEvent): void {
    draggedPx = 0;
    if (button === 0 && !(target as Element).closest("[data-drags]"))
      pressed.set(pointerId, clientX);
  }

  function onMove({ pointerId, clientX }: PointerEvent): void {
    const before = pressed.get(pointerId);
    if (before === undefined) return;
    pressed.set(pointerId, clientX);
    draggedPx += Math.abs(clientX - before);
    const other = [...pressed].find(([id]) => id !== pointerId)?.[1];
    if (other === undefined) return gestures.pan(before - clientX);
    // Fingers that are one above the other would zoom wildly.
    const [was, is] = [before, clientX].map((x) => Math.max(24, Math.abs(x - other)));
    gestures.zoom(is! / was!, other);
  }

  function onClick(event: MouseEvent): void {
    if (draggedPx >= MIN_DRAG_PX) event.stopPropagation();
    draggedPx = 0;
  }

  const onUp = ({ pointerId }: PointerEvent): void => void pressed.delete(pointerId);
  area.addEventListener("wheel", onWheel, { signal, passive: false });
  area.addEventListener("pointerdown", onDown, { signal });
  area.addEventListener("click", onClick, { signal, capture: true });
  window.addEventListener("pointermove", onMove, { signal });
  window.addEventListener("pointerup", onUp, { signal });
  window.addEventListener("pointercancel", onUp, { signal });
  return () => listening.abort();
}
