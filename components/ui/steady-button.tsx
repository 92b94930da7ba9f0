import type { ComponentProps, ReactNode } from "react";
import { guardIfAtRest, pointerGuard } from "@/lib/client/browser/pointer-guard";
import { useExternalStore } from "@/lib/client/state/use-external-store";
import { Button } from "./button";

/**
 * For whatever stops, removes or retries something. It takes only a click that was aimed at it: not
 * the second half of a double click, and not one that lands just after it slid under the pointer.
 * It keeps the focus while it is disabled, and hands it on when it goes.
 */
export function SteadyButton({
  disabled = false,
  onClick,
  className = "",
  ...props
}: ComponentProps<typeof Button>): ReactNode {
  const isGuarded = useExternalStore(pointerGuard, (guard) => guard.isUp);
  return (
    <Button
      {...props}
      ref={handOnFocus}
      aria-disabled={disabled || isGuarded || undefined}
      className={`${disabled ? "opacity-45" : ""} ${className}`}
      onPointerEnter={guardIfAtRest}
      onClick={(click) => {
        // A key cannot miss, and its clicks have no count.
        if (!disabled && !(pointerGuard.get().isUp && click.detail > 0)) onClick?.(click);
      }}
    />
  );
}

/** When the button goes, its focus passes to the nearest element around it that stays. */
function handOnFocus(button: HTMLButtonElement): () => void {
  return () => {
    if (document.activeElement !== button) return;
    const around: HTMLElement[] = [];
    for (let next = button.parentElement; next; next = next.parentElement) around.push(next);
    queueMicrotask(() => {
      const heir = around.find(({ isConnected }) => isConnected);
      if (!heir || heir === document.body || document.activeElement !== document.body) return;
      if (!heir.hasAttribute("tabindex")) heir.tabIndex = -1;
      heir.focus({ preventScroll: true });
    });
  };
}
