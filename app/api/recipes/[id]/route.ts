import { route } from "@/app/api/_http/handler";
import { readRecipeFile } from "../file";

export const GET = route<{ id: string }>(async ({ skein, principal, params }) =>
  Response.json(await skein.engine.recipes.get(principal, params.id)),
);

export const PUT = route<{ id: string }>(async ({ skein, principal, request, params }) => {
  const { source } = await readRecipeFile(request);
  return Response.json(await skein.engine.recipes.replace(principal, params.id, source));
});

export const DELETE = route<{ id: string }>(async ({ skein, principal, params }) => {
  await skein.engine.recipes.remove(principal, params.id);
  return new Response(null, { status: 204 });
});
