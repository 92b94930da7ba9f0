import type { KeyboardEvent } from "react";

/** Safari ends a composition before it reports the key that did so, and marks that key thus. */
const COMPOSITION_KEY_CODE = 229;

/** Enter, unless it only accepts an input method's candidate. */
export function isEnter({ key, nativeEvent }: KeyboardEvent): boolean {
  return (
    key === "Enter" && !nativeEvent.isComposing && nativeEvent.keyCode !== COMPOSITION_KEY_CODE
  );
}

/** For a box that scrolls. Safari gives one no focus by itself, so keys could not reach its end. */
export const KEYBOARD_SCROLL_PROPS = { tabIndex: 0 };
