import { route } from "@/app/api/_http/handler";

export const GET = route(async ({ skein, principal }) =>
  Response.json({ people: await skein.accounts.people.list(principal) }),
);
