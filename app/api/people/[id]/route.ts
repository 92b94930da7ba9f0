import { route } from "@/app/api/_http/handler";
import { roleChoice } from "@/lib/domain/accounts";

const PERSON = { id: "The person's id." };

export const PATCH = route(
  { summary: "Change a person's role", params: PERSON, body: roleChoice, answer: "teammate" },
  ({ skein, principal, params, body }) =>
    skein.accounts.people.changeRole(principal, params.id, body.role),
);

export const DELETE = route(
  { summary: "Remove a person", params: PERSON },
  ({ skein, principal, params }) => skein.accounts.people.remove(principal, params.id),
);
