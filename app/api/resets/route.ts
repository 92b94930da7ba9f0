import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { resetRequest } from "@/lib/domain/accounts";
import type { OneTimeLink } from "@/lib/domain/team";

export const POST = route(
  {
    summary: "Issue a link to reset a password",
    body: resetRequest,
    status: 201,
    answer: json<OneTimeLink>(),
  },
  ({ skein, principal, body }) => skein.accounts.passwords.issueReset(principal, body.email),
);
