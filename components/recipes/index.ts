import { onDemand } from "@/components/ui/on-demand";

// No page needs these to start, so each loads when it is first drawn.

export const RecipeEditor = onDemand(async () => (await import("./editor")).RecipeEditor);
export const RecipeBar = onDemand(async () => (await import("./recipe-bar")).RecipeBar);
export const StartForm = onDemand(async () => (await import("./start-form")).StartForm);
