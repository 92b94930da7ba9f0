import { route } from "@/app/api/_http/handler";

export const DELETE = route(
  { summary: "Revoke a share link", params: { id: "The link's id." } },
  async ({ skein, principal, params }) => {
    const { sessionId } = await skein.files.revoke(principal, params.id);
    await skein.audit.record(principal, { action: "share.revoked", target: sessionId });
  },
);
