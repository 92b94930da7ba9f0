import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { UsedRecipe } from "@/lib/domain/recipes";

export const GET = route(
  {
    summary: "Read the recipe that a session runs",
    params: SESSION_PARAMS,
    answer: json<UsedRecipe>(),
  },
  ({ skein, principal, params }) => skein.sessions.recipe(principal, params.id),
);
