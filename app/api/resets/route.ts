import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { resetRequest } from "@/lib/domain/accounts";

export const POST = route(async ({ skein, principal, request }) => {
  const { email } = await readBody(request, resetRequest);
  return Response.json(await skein.accounts.passwords.issueReset(principal, email), {
    status: 201,
  });
});
