/** The scripted model behind the tour. It needs no connection, and is never the default. */
export const TOUR_MODEL = "scripted/tour";
