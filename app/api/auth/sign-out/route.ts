import { route } from "@/app/api/_http/handler";

export const POST = route(async ({ skein, request }) => {
  const headers = await skein.accounts.signOut(request.headers);
  await skein.streams.recheck();
  return new Response(null, { status: 204, headers });
});
