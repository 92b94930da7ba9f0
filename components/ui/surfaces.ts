const FADE =
  "transition-opacity duration-100 data-ending-style:opacity-0 data-starting-style:opacity-0";

/** What every menu, popover and dialog looks like. */
export const POPUP = `rounded-xl border bg-raised shadow-float outline-none ${FADE}`;
export const BACKDROP = `fixed inset-0 bg-scrim ${FADE}`;
