import { route } from "@/app/api/_http/handler";

export const DELETE = route(
  { summary: "Discard an upload that has not been sent", params: { id: "The upload's id." } },
  ({ skein, principal, params }) => skein.attachments.remove(principal, params.id),
);
