import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { roleInput } from "@/lib/domain/accounts";
import type { Teammate } from "@/lib/domain/team";

const PERSON_PARAMS = { id: "The person's id." };

export const PATCH = route(
  {
    summary: "Change a person's role",
    params: PERSON_PARAMS,
    body: roleInput,
    answer: json<Teammate>(),
  },
  ({ skein, principal, params, body }) =>
    skein.accounts.people.changeRole(principal, params.id, body.role),
);

export const DELETE = route(
  { summary: "Remove a person", params: PERSON_PARAMS },
  ({ skein, principal, params }) => skein.accounts.people.remove(principal, params.id),
);
