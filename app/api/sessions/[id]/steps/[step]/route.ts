import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";

export const GET = route(
  {
    summary: "Read the request that the model was sent at one step",
    params: { ...SESSION_PARAMS, step: "A step's id, or `latest`." },
    answer: "stepView",
  },
  ({ skein, principal, params }) => skein.steps.read(principal, params.id, params.step),
);
