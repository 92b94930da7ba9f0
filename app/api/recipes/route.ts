import { route } from "@/app/api/_http/handler";
import { readRecipeFile } from "./file";

export const GET = route(async ({ skein, principal }) =>
  Response.json(await skein.engine.recipes.list(principal)),
);

export const POST = route(async ({ skein, principal, request }) => {
  const recipe = await skein.engine.recipes.add(principal, await readRecipeFile(request));
  return Response.json(recipe, { status: 201 });
});
