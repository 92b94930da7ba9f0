import { route } from "@/app/api/_http/handler";

export const DELETE = route<{ id: string }>(async ({ skein, principal, params }) => {
  const { sessionId } = await skein.files.revoke(principal, params.id);
  await skein.audit.record(principal, { action: "share.revoked", target: sessionId });
  return new Response(null, { status: 204 });
});
