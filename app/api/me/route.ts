import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { nameInput } from "@/lib/domain/accounts";
import type { Principal, Person } from "@/lib/domain/principal";

export const GET = route(
  { summary: "See whom the credentials stand for", answer: json<Principal>() },
  ({ principal }) => principal,
);

export const PATCH = route(
  { summary: "Change your name", body: nameInput, answer: json<Person>() },
  ({ skein, principal, body }) => skein.accounts.people.rename(principal, body.name),
);
