import { CHAT_PARAMS, json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import type { ChatVersions } from "@/lib/domain/branches";
import { newBranch } from "@/lib/domain/requests";
import type { Session } from "@/lib/domain/session";

export const GET = route(
  { summary: "List a chat's other versions", params: CHAT_PARAMS, answer: json<ChatVersions>() },
  ({ skein, principal, params }) => skein.branches.versions(principal, params.id),
);

export const POST = route(
  {
    summary: "Edit or regenerate a message, as a branch",
    params: CHAT_PARAMS,
    body: newBranch,
    status: 201,
    resumable: true,
    answer: json<Session>(),
  },
  ({ skein, principal, params, body }) => skein.branches.create(principal, params.id, body),
);
