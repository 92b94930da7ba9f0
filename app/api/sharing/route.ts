import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { sharingSettings, type SharingSettings } from "@/lib/domain/shares";

export const GET = route(
  { summary: "Read the settings for share links", answer: json<SharingSettings>() },
  ({ skein }) => skein.shares.settings(),
);

export const PUT = route(
  {
    summary: "Change the settings for share links",
    body: sharingSettings,
    answer: json<SharingSettings>(),
  },
  async ({ skein, principal, body }) => {
    await skein.shares.changeSettings(principal, body);
    return body;
  },
);
