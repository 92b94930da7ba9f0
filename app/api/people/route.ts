import { route } from "@/app/api/_http/handler";

export const GET = route(
  { summary: "List the team", answer: "people" },
  async ({ skein, principal }) => ({ people: await skein.accounts.people.list(principal) }),
);
