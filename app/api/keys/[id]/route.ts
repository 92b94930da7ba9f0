import { route } from "@/app/api/_http/handler";

export const DELETE = route(
  { summary: "Revoke an API key", params: { id: "The key's id." } },
  ({ skein, principal, params }) => skein.accounts.keys.revoke(principal, params.id),
);
