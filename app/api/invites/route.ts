import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { roleInput } from "@/lib/domain/accounts";
import type { Invite, OneTimeLink } from "@/lib/domain/team";

export const GET = route(
  { summary: "List open invitations", answer: json<{ invites: Invite[] }>() },
  async ({ skein, principal }) => ({ invites: await skein.accounts.invites.list(principal) }),
);

export const POST = route(
  { summary: "Invite someone", body: roleInput, status: 201, answer: json<OneTimeLink>() },
  ({ skein, principal, body }) => skein.accounts.invites.create(principal, body.role),
);
