import { route } from "@/app/api/_http/handler";
import { naming } from "@/lib/domain/accounts";

export const GET = route(
  { summary: "See whom the credentials stand for", answer: "principal" },
  ({ principal }) => principal,
);

export const PATCH = route(
  { summary: "Change your name", body: naming, answer: "person" },
  ({ skein, principal, body }) => skein.accounts.people.rename(principal, body.name),
);
