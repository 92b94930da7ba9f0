import { route } from "@/app/api/_http/handler";

export const POST = route({ summary: "Sign out" }, async ({ skein, request, setHeaders }) => {
  setHeaders(await skein.accounts.signOut(request.headers));
});
