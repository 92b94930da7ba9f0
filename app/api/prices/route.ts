import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { modelOverride, type ModelInfo } from "@/lib/domain/models";

export const GET = route(
  { summary: "List the models' prices and sizes", answer: json<{ models: ModelInfo[] }>() },
  ({ skein, principal }) => skein.models.facts(principal),
);

export const PUT = route(
  {
    summary: "Set a model's price or size",
    body: modelOverride,
    answer: json<{ models: ModelInfo[] }>(),
  },
  ({ skein, principal, body }) => skein.models.setOverride(principal, body),
);
