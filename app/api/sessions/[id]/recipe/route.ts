import { SESSION } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";

export const GET = route(
  { summary: "Read the recipe that a session runs", params: SESSION, answer: "usedRecipe" },
  ({ skein, principal, params }) => skein.engine.sessions.recipe(principal, params.id),
);
