import { route } from "@/app/api/_http/handler";
import { readBody } from "@/app/api/_http/input";
import { bearerTokenIn } from "@/lib/access/tokens";
import { naming } from "@/lib/domain/accounts";
import { Problem } from "@/lib/domain/problem";

export const GET = route(async ({ skein, principal }) =>
  Response.json({ keys: await skein.accounts.keys.list(principal) }),
);

export const POST = route(async ({ skein, principal, request }) => {
  // Otherwise a key that has leaked could outlive its revocation.
  if (bearerTokenIn(request.headers) !== null) {
    throw new Problem(403, "A key cannot create keys. Sign in to create one.");
  }
  const { name } = await readBody(request, naming);
  return Response.json(await skein.accounts.keys.create(principal, name), { status: 201 });
});
