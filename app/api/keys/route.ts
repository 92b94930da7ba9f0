import { route } from "@/app/api/_http/handler";
import { bearerTokenIn } from "@/lib/access/tokens";
import { naming } from "@/lib/domain/accounts";
import { Problem } from "@/lib/domain/problem";

export const GET = route(
  { summary: "List your API keys", answer: "keys" },
  async ({ skein, principal }) => ({ keys: await skein.accounts.keys.list(principal) }),
);

export const POST = route(
  { summary: "Create an API key", body: naming, status: 201, answer: "newKey" },
  ({ skein, principal, request, body }) => {
    // Otherwise a key that has leaked could outlive its revocation.
    if (bearerTokenIn(request.headers) !== null) {
      throw new Problem(403, "A key cannot create keys. Sign in to create one.");
    }
    return skein.accounts.keys.create(principal, body.name);
  },
);
