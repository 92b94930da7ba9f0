import dynamic from "next/dynamic";

// No page needs these to start, so each loads when it is first drawn.

export const RecipeEditor = dynamic(async () => (await import("./editor")).RecipeEditor, {
  ssr: false,
});
export const RecipeBar = dynamic(async () => (await import("./recipe-bar")).RecipeBar, {
  ssr: false,
});
export const StartForm = dynamic(async () => (await import("./start-form")).StartForm, {
  ssr: false,
});
