import { OCTET_STREAM, RECIPE_PARAMS } from "@/app/api/_http/contract";
import { download } from "@/app/api/_http/download";
import { route } from "@/app/api/_http/handler";

export const GET = route(
  { summary: "Download a recipe's file", params: RECIPE_PARAMS, serves: [OCTET_STREAM] },
  async ({ skein, principal, params }) => {
    const { source, fileName } = await skein.recipes.get(principal, params.id);
    return download(source, fileName.replace(/^.*[\\/]/s, ""));
  },
);
