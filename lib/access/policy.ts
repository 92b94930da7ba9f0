import { OPERATOR, type Principal } from "@/lib/domain/principal";
import { Problem } from "@/lib/domain/problem";
import { noSuchSession } from "@/lib/store/forest";
import type { SessionRow } from "@/lib/store/schema/trees";

/** Children follow their root's access, so a decision only ever needs the chat. */
type Chat = Pick<SessionRow, "ownerId" | "visibility">;

export type Attempt =
  | { action: "create-chat" | "manage-settings" }
  | { action: "read" | "write" | "delete"; chat: Chat };

/** Whose private chats a principal sees, besides those open to the team. Null is everyone's. */
export function ownersSeenBy(principal: Principal): string[] | null {
  if (principal.kind === "operator") return null;
  return principal.isFirstAdmin ? [principal.id, OPERATOR.id] : [principal.id];
}

/** The one place that decides who may do what. Throws 404 for the unseen, 403 for the rest. */
export function authorize(principal: Principal, attempt: Attempt): void {
  if (principal.kind === "operator") return;
  const owns = "chat" in attempt && ownersSeenBy(principal)!.includes(attempt.chat.ownerId);
  if ("chat" in attempt && !owns && attempt.chat.visibility !== "team") throw noSuchSession();
  if (attempt.action === "read") return;
  if (principal.role === "viewer") throw new Problem(403, "Viewers can only read.");
  if (attempt.action === "manage-settings" && principal.role !== "admin") {
    throw new Problem(403, "Only an admin can change settings.");
  }
  if (attempt.action === "delete" && !owns) {
    throw new Problem(403, "Only its owner can delete a chat.");
  }
}
