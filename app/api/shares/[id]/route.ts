import { route } from "@/app/api/_http/handler";

export const DELETE = route(
  { summary: "Revoke a share link", params: { id: "The link's id." } },
  async ({ skein, principal, params }) => {
    await skein.shares.revoke(principal, params.id);
  },
);
