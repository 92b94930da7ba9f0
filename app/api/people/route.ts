import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { Teammate } from "@/lib/domain/team";

export const GET = route(
  { summary: "List the team", answer: json<{ people: Teammate[] }>() },
  async ({ skein, principal }) => ({ people: await skein.accounts.people.list(principal) }),
);
