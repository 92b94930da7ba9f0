import { json } from "@/app/api/_http/contract";
import { publicRoute } from "@/app/api/_http/handler";
import { setupRequest } from "@/lib/domain/accounts";
import type { Person } from "@/lib/domain/principal";

export const POST = publicRoute(
  { summary: "Create the first admin", body: setupRequest, status: 201, answer: json<Person>() },
  async ({ skein, body, signIn }) => signIn(await skein.accounts.setUp(body)),
);
