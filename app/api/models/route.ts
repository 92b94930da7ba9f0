import { route } from "@/app/api/_http/handler";
import { modelDefaults } from "@/lib/domain/models";

export const GET = route(
  { summary: "List the models", answer: "modelSettings" },
  ({ skein, principal }) => skein.models.settings(principal),
);

export const PATCH = route(
  { summary: "Choose the default models", body: modelDefaults, answer: "modelSettings" },
  async ({ skein, principal, body }) => {
    const settings = await skein.models.setDefaults(principal, body);
    await skein.audit.record(principal, {
      action: "settings.changed",
      target: "default models",
      detail: "saved",
    });
    return settings;
  },
);
