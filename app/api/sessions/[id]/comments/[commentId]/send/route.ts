import { COMMENT_PARAMS } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";

export const POST = route(
  { summary: "Send a comment to the agent, as a message", params: COMMENT_PARAMS },
  ({ skein, principal, params }) => skein.comments.send(principal, params.id, params.commentId),
);
