import { route } from "@/app/api/_http/handler";

export const POST = route<{ name: string }>(async ({ skein, principal, params }) => {
  const admin = skein.toolAdmin(principal);
  await admin.checkServer(params.name);
  return Response.json(admin.settings());
});
