/** Made once: making one for each bar would take longer than drawing it. */
export const timeOfDayFormat = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
