import { route } from "@/app/api/_http/handler";
import { sharingSettings } from "@/lib/domain/shares";

export const GET = route(
  { summary: "Read the settings for share links", answer: "sharingSettings" },
  ({ skein }) => skein.shares.settings(),
);

export const PUT = route(
  {
    summary: "Change the settings for share links",
    body: sharingSettings,
    answer: "sharingSettings",
  },
  async ({ skein, principal, body }) => {
    await skein.shares.changeSettings(principal, body);
    return body;
  },
);
