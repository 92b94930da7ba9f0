import { route } from "@/app/api/_http/handler";
import { roleInput } from "@/lib/domain/accounts";

export const GET = route(
  { summary: "List open invitations", answer: "invites" },
  async ({ skein, principal }) => ({ invites: await skein.accounts.invites.list(principal) }),
);

export const POST = route(
  { summary: "Invite someone", body: roleInput, status: 201, answer: "oneTimeLink" },
  ({ skein, principal, body }) => skein.accounts.invites.create(principal, body.role),
);
