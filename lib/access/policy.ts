import { eq, inArray, or, sql, type SQL } from "drizzle-orm";
import type { AnySQLiteColumn } from "drizzle-orm/sqlite-core";
import { sessions, type SessionRow } from "@/lib/db/schema/trees";
import { ownerIdsOf, type Principal } from "@/lib/domain/principal";
import type { LinkHolder, Reader } from "@/lib/domain/shares";
import type { Agent } from "@/lib/store/tree";
import { noSuchSession } from "@/lib/store/tree-cache";
import { required } from "@/lib/util/assert";
import { Problem } from "@/lib/util/problem";

/** Children follow their root's access, so a decision only ever needs the chat. */
export type ChatAccessFields = Pick<SessionRow, "ownerId" | "visibility" | "memberIds">;

/**
 * `inspect` is reading what the model was given. `own` is what only the owner may do: delete the
 * chat, share it, and open or close it.
 */
export type ChatAction = "read" | "inspect" | "write" | "own";

export type AccessRequest =
  | { action: "create-chat" | "manage-settings" | "see-people" | "manage-people" }
  | { action: "see-workflows" | "save-workflow" }
  | { action: "remove-workflow"; creatorId: string }
  | { action: "see-recipes" | "add-recipe" }
  | { action: "change-recipe"; recipe: { ownerId: string } }
  | { action: ChatAction; chat: ChatAccessFields; agent?: Agent };

/**
 * The one place that decides who may do what. It throws 404 for a chat that the principal may not
 * see, and 403 for any other refusal.
 */
export function authorize(principal: Reader, attempt: AccessRequest): void {
  if (principal.kind === "link") return authorizeLink(principal, attempt);
  if (principal.kind === "operator") return;
  if ("chat" in attempt && !mayRead(principal, attempt.chat)) throw noSuchSession();
  if (["read", "inspect", "see-people", "see-workflows", "see-recipes"].includes(attempt.action))
    return;
  if (attempt.action === "manage-people" && principal.role !== "admin") {
    throw new Problem(403, "Only an admin can manage people or read the audit log.");
  }
  if (principal.role === "viewer") throw new Problem(403, "Viewers can only read.");
  if (attempt.action === "manage-settings" && principal.role !== "admin") {
    throw new Problem(403, "Only an admin can change settings.");
  }
  if ("creatorId" in attempt && attempt.creatorId !== principal.id && principal.role !== "admin") {
    throw new Problem(403, "Only whoever saved it, or an admin, can delete it.");
  }
  if (attempt.action === "change-recipe" && principal.role !== "admin") {
    if (attempt.recipe.ownerId === principal.id) return;
    throw new Problem(403, "Only an admin, or whoever added a recipe, can change it.");
  }
  if (attempt.action === "own" && !ownerIdsOf(principal).includes(attempt.chat.ownerId)) {
    throw new Problem(403, "Only the chat's owner can do this.");
  }
}

/** A link reaches part of a tree, so it is refused unless the attempt names the session. */
function authorizeLink({ sessionId, childTranscripts }: LinkHolder, attempt: AccessRequest): void {
  if ("chat" in attempt) {
    const shared = attempt.agent?.tree.agents.get(sessionId);
    if (!shared || !attempt.agent?.isWithin(shared)) throw noSuchSession();
    if (!childTranscripts && attempt.agent !== shared) throw noSuchSession();
  }
  if (attempt.action !== "read") throw forbiddenForLink();
}

export function forbiddenForLink(): Problem {
  return new Problem(403, "A share link can only read the conversation that it shares.");
}

/** For deciding what to show. Whatever is then done calls `authorize`. */
export function may(principal: Reader, attempt: AccessRequest): boolean {
  try {
    authorize(principal, attempt);
    return true;
  } catch {
    return false;
  }
}

export function mayRead(principal: Principal, chat: ChatAccessFields): boolean {
  if (principal.kind === "operator") return true;
  return (
    chat.visibility === "team" ||
    ownerIdsOf(principal).includes(chat.ownerId) ||
    chat.memberIds.includes(principal.id)
  );
}

/** `mayRead` in SQL. `chat` is `sessions` or an alias of it, and must be a root's row. */
export function readableBy(
  principal: Principal,
  chat: Record<keyof ChatAccessFields, AnySQLiteColumn> = sessions,
): SQL {
  if (principal.kind === "operator") return sql`1`;
  const condition = or(
    eq(chat.visibility, "team"),
    inArray(chat.ownerId, ownerIdsOf(principal)),
    sql`instr(${chat.memberIds}, ${JSON.stringify(principal.id)})`,
  );
  return required(condition, "`or` was given conditions");
}
