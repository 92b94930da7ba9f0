import { route } from "@/app/api/_http/handler";
import { readRecipeFile } from "../file";

export const POST = route(async ({ skein, principal, request }) =>
  Response.json(await skein.engine.recipes.check(principal, await readRecipeFile(request))),
);
