import { json } from "@/app/api/_http/contract";
import { publicRoute } from "@/app/api/_http/handler";

// The browser of a removed person has no credentials left. Only the team is ever told an id.
export const GET = publicRoute(
  {
    summary: "See whether an account still exists",
    params: { id: "The person's id." },
    answer: json<{ exists: boolean }>(),
  },
  async ({ skein, params }) => ({ exists: await skein.accounts.people.exists(params.id) }),
);
