import { openRoute } from "@/app/api/_http/handler";
import { setupRequest } from "@/lib/domain/accounts";

export const POST = openRoute(
  { summary: "Create the first admin", body: setupRequest, status: 201, answer: "person" },
  async ({ skein, body, answerWith }) => {
    const { person, headers } = await skein.accounts.setUp(body);
    answerWith(headers);
    return person;
  },
);
