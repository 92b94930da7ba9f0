import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { searchEndpointInput } from "@/lib/domain/web-search";

export const POST = route(async ({ skein, principal, request }) => {
  const admin = skein.toolAdmin(principal);
  const input = await readBody(request, searchEndpointInput);
  return Response.json({ results: await admin.testSearch(input) });
});
