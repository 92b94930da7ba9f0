import { SESSION_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { StepView } from "@/lib/domain/steps";

export const GET = route(
  {
    summary: "Read the request that the model was sent at one step",
    params: { ...SESSION_PARAMS, step: "A step's id, or `latest`." },
    answer: json<StepView>(),
  },
  ({ skein, principal, params }) => skein.steps.read(principal, params.id, params.step),
);
