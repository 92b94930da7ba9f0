import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { sharingSettings, type SharingSettings } from "@/lib/domain/shares";

export const GET = route(
  { summary: "Read the settings for share links", answer: json<SharingSettings>() },
  ({ skein, principal }) => skein.sharing.settings(principal),
);

export const PUT = route(
  {
    summary: "Change the settings for share links",
    body: sharingSettings,
    answer: json<SharingSettings>(),
  },
  ({ skein, principal, body }) => skein.sharing.change(principal, body),
);
