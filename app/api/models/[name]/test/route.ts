import { CONNECTION_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { connectionInput, type ConnectionTest } from "@/lib/domain/models";

export const POST = route(
  {
    summary: "Test a model connection without saving it",
    params: CONNECTION_PARAMS,
    body: connectionInput,
    answer: json<ConnectionTest>(),
  },
  ({ skein, principal, params, body }) => skein.models.test(principal, params.name, body),
);
