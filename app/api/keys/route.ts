import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { bearerTokenIn } from "@/lib/accounts/tokens";
import { nameInput } from "@/lib/domain/accounts";
import type { ApiKey, NewApiKey } from "@/lib/domain/team";
import { Problem } from "@/lib/util/problem";

export const GET = route(
  { summary: "List your API keys", answer: json<{ keys: ApiKey[] }>() },
  async ({ skein, principal }) => ({ keys: await skein.accounts.keys.list(principal) }),
);

export const POST = route(
  { summary: "Create an API key", body: nameInput, status: 201, answer: json<NewApiKey>() },
  ({ skein, principal, request, body }) => {
    // Otherwise a key that has leaked could outlive its revocation.
    if (bearerTokenIn(request.headers) !== null) {
      throw new Problem(403, "A key cannot create keys. Sign in to create one.");
    }
    return skein.accounts.keys.create(principal, body.name);
  },
);
