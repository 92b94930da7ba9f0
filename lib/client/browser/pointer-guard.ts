import { ExternalStore } from "../state/external-store";

/** As long as a slow double click, and longer than it takes to see that something has moved. */
const GUARD_MS = 500;
/** A hand that moves further than this is aiming at something else. */
const SAME_SPOT_PX = 8;

type Spot = Pick<MouseEvent, "clientX" | "clientY">;

/** While it is up, what lies under the pointer may not be what the person aimed at. */
export const pointerGuard = new ExternalStore({ isUp: false });

let pointer: Spot | undefined;
let guarded: Spot | "everywhere" | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

if (typeof window !== "undefined") {
  // The window hears of a click last, when its own control has already acted.
  window.addEventListener("click", onClick);
  window.addEventListener("pointermove", onPointerAt, true);
  window.addEventListener("pointerdown", onPointerAt, true);
}

/** A control that is entered by a pointer at rest has moved there by itself. */
export function guardIfAtRest(spot: Spot & { pointerType: string }): void {
  const isAtRest = spot.pointerType === "mouse" && pointer && distance(spot, pointer) === 0;
  if (isAtRest && guarded !== "everywhere") raise(spot);
}

/** For controls that replace their likes, which a hand or a finger on its way cannot tell apart. */
export function guardEverywhere(): void {
  raise("everywhere");
}

function onClick(click: MouseEvent): void {
  // A click that was held back must not prolong the wait.
  if (click.detail > 0 && !guarded) raise(click);
}

function onPointerAt({ clientX, clientY }: PointerEvent): void {
  pointer = { clientX, clientY };
  if (typeof guarded === "object" && distance(pointer, guarded) > SAME_SPOT_PX) lower();
}

function raise(where: Spot | "everywhere"): void {
  guarded = where;
  clearTimeout(timer);
  timer = setTimeout(lower, GUARD_MS);
  pointerGuard.set({ isUp: true });
}

function lower(): void {
  guarded = undefined;
  pointerGuard.set({ isUp: false });
}

function distance(a: Spot, b: Spot): number {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}
