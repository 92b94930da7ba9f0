import { publicRoute } from "@/app/api/_http/handler";
import { setupRequest } from "@/lib/domain/accounts";

export const POST = publicRoute(
  { summary: "Create the first admin", body: setupRequest, status: 201, answer: "person" },
  async ({ skein, body, setHeaders }) => {
    const { person, headers } = await skein.accounts.setUp(body);
    setHeaders(headers);
    return person;
  },
);
