import { route } from "@/app/api/_http/handler";
import { nameInput } from "@/lib/domain/accounts";

export const GET = route(
  { summary: "See whom the credentials stand for", answer: "principal" },
  ({ principal }) => principal,
);

export const PATCH = route(
  { summary: "Change your name", body: nameInput, answer: "person" },
  ({ skein, principal, body }) => skein.accounts.people.rename(principal, body.name),
);
