/** Made once: making one for each bar would take longer than drawing it. */
export const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
