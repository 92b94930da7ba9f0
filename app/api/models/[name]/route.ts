import { CONNECTION_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { connectionInput, type ModelSettings } from "@/lib/domain/models";
import { versionQuery } from "@/lib/domain/resource-requests";

export const PUT = route(
  {
    summary: "Save a model connection",
    params: CONNECTION_PARAMS,
    body: connectionInput,
    answer: json<ModelSettings>(),
  },
  ({ skein, principal, params, body }) => skein.models.save(principal, params.name, body),
);

export const DELETE = route(
  { summary: "Remove a model connection", params: CONNECTION_PARAMS, query: versionQuery },
  ({ skein, principal, params, query }) =>
    skein.models.remove(principal, params.name, query.version),
);
