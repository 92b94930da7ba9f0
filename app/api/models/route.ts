import { route } from "@/app/api/_http/handler";
import { modelDefaults } from "@/lib/domain/models";

export const GET = route(
  { summary: "List the models", answer: "modelSettings" },
  ({ skein, principal }) => skein.models.settings(principal),
);

export const PATCH = route(
  { summary: "Choose the default models", body: modelDefaults, answer: "modelSettings" },
  ({ skein, principal, body }) => skein.models.setDefaults(principal, body),
);
