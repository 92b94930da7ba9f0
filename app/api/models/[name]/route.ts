import { CONNECTION } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { connectionInput } from "@/lib/domain/models";

export const PUT = route(
  {
    summary: "Save a model connection",
    params: CONNECTION,
    body: connectionInput,
    answer: "modelSettings",
  },
  async ({ skein, principal, params, body }) => {
    const settings = await skein.models.save(principal, params.name, body);
    await skein.audit.record(principal, {
      action: "settings.changed",
      target: `models/${params.name}`,
      detail: "saved",
    });
    return settings;
  },
);

export const DELETE = route(
  { summary: "Remove a model connection", params: CONNECTION },
  async ({ skein, principal, params }) => {
    await skein.models.remove(principal, params.name);
    await skein.audit.record(principal, {
      action: "settings.changed",
      target: `models/${params.name}`,
      detail: "removed",
    });
  },
);
