const FADE = "transition-opacity duration-100 starting:opacity-0";

/** What every menu, popover and dialog looks like. */
export const POPUP_CLASSES = `rounded-xl border bg-raised shadow-float outline-none ${FADE}`;
export const BACKDROP_CLASSES = `fixed inset-0 bg-scrim ${FADE}`;
