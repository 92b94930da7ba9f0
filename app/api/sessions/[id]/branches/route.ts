import { CHAT_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { newBranch } from "@/lib/domain/requests";

export const GET = route(
  { summary: "List a chat's other versions", params: CHAT_PARAMS, answer: "versions" },
  ({ skein, principal, params }) => skein.branches.versions(principal, params.id),
);

export const POST = route(
  {
    summary: "Edit or regenerate a message, as a branch",
    params: CHAT_PARAMS,
    body: newBranch,
    status: 201,
    answer: "session",
  },
  ({ skein, principal, params, body }) => skein.branches.create(principal, params.id, body),
);
