import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";

export const GET = route(
  { summary: "Read the recipe that a session runs", params: SESSION_PARAMS, answer: "usedRecipe" },
  ({ skein, principal, params }) => skein.sessions.recipe(principal, params.id),
);
