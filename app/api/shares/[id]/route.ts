import { route } from "@/app/api/_http/handler";

export const DELETE = route(
  { summary: "Revoke a share link", params: { id: "The link's id." } },
  ({ skein, principal, params }) => skein.shares.revoke(principal, params.id),
);
