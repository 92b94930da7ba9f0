/** It is shared, because creating a formatter for each bar takes longer than drawing the bar. */
export const timeOfDayFormat = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
