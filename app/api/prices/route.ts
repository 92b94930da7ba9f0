import { route } from "@/app/api/_http/handler";
import { modelOverride } from "@/lib/domain/models";

export const GET = route(
  { summary: "List the models' prices and sizes", answer: "modelFacts" },
  ({ skein, principal }) => skein.models.facts(principal),
);

export const PUT = route(
  { summary: "Set a model's price or size", body: modelOverride, answer: "modelFacts" },
  ({ skein, principal, body }) => skein.models.setOverride(principal, body),
);
