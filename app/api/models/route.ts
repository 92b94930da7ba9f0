import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { modelDefaults, type ModelSettings } from "@/lib/domain/models";

export const GET = route(
  { summary: "List the models", answer: json<ModelSettings>() },
  ({ skein, principal }) => skein.models.settings(principal),
);

export const PATCH = route(
  { summary: "Choose the default models", body: modelDefaults, answer: json<ModelSettings>() },
  ({ skein, principal, body }) => skein.models.setDefaults(principal, body),
);
