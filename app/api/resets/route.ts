import { route } from "@/app/api/_http/handler";
import { resetRequest } from "@/lib/domain/accounts";

export const POST = route(
  {
    summary: "Issue a link to reset a password",
    body: resetRequest,
    status: 201,
    answer: "oneTimeLink",
  },
  ({ skein, principal, body }) => skein.accounts.passwords.issueReset(principal, body.email),
);
