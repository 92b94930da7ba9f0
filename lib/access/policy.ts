import { eq, inArray, sql, type SQL } from "drizzle-orm";
import type { AnySQLiteColumn } from "drizzle-orm/sqlite-core";
import { sessions, type SessionRow } from "@/lib/db/schema/trees";
import { ownerIdsOf, type Person, type Principal } from "@/lib/domain/principal";
import type { LinkHolder, Reader } from "@/lib/domain/shares";
import type { Agent } from "@/lib/store/tree";
import { noSuchSession } from "@/lib/store/tree-cache";
import { ignoreProblem, Problem } from "@/lib/util/problem";

/** Children follow their root's access, so a decision only ever needs the chat. */
export type ChatAccessFields = Pick<SessionRow, "ownerId" | "visibility" | "memberIds">;

/**
 * `inspect` is reading what the model was given. `own` is what only the owner may do: delete the
 * chat, share it, and open or close it.
 */
export type ChatAction = "read" | "inspect" | "write" | "own";

interface InChat {
  chat: ChatAccessFields;
  agent?: Agent;
}

/** Returns `true` to allow, and otherwise the words of the refusal. */
type Rule<Subject = unknown> = (person: Person, subject: Subject) => true | string;

const everyone: Rule = () => true;

const writers: Rule = ({ role }) =>
  role === "admin" || role === "member" || "Viewers can only read.";

function admins(refusal: string): Rule {
  return ({ role }) => role === "admin" || refusal;
}

function ownerOrAdmins(refusal: string): Rule<{ ownerId: string }> {
  return ({ id, role }, { ownerId }) => id === ownerId || role === "admin" || refusal;
}

const chatOwner: Rule<InChat> = (person, { chat }) =>
  ownerIdsOf(person).includes(chat.ownerId) || "Only the chat's owner can do this.";

interface OnComment extends InChat {
  authorId: string;
}

const commentAuthor: Rule<OnComment> = ({ id }, { authorId }) =>
  id === authorId || "Only a comment's author can edit it.";

const authorOrChatOwner: Rule<OnComment> = (person, subject) =>
  person.id === subject.authorId ||
  chatOwner(person, subject) === true ||
  "Only a comment's author, or the chat's owner, can delete it.";

/** Both must allow it. If neither does, the refusal is the first one's. */
function both<Subject>(first: Rule, second: Rule<Subject>): Rule<Subject> {
  return (person, subject) => {
    const verdict = first(person, subject);
    return verdict === true ? second(person, subject) : verdict;
  };
}

/** Someone who may not see the chat is told that it does not exist. */
function inChat<Subject extends InChat>(rule: Rule<Subject>): Rule<Subject> {
  return (person, subject) => {
    if (!mayRead(person, subject.chat)) throw noSuchSession();
    return rule(person, subject);
  };
}

/** Every action, with who may do it. An action exists only by having a row here. */
const POLICY = {
  read: inChat<InChat>(everyone),
  inspect: inChat<InChat>(everyone),
  write: inChat<InChat>(writers),
  own: inChat(both(writers, chatOwner)),
  "create-chat": writers,

  comment: inChat<InChat>(writers),
  "edit-comment": inChat(both(writers, commentAuthor)),
  "delete-comment": inChat(both(writers, authorOrChatOwner)),

  "see-people": everyone,
  "manage-people": admins("Only an admin can manage people or read the audit log."),

  "see-settings": everyone,
  "manage-settings": both(writers, admins("Only an admin can change settings.")),

  "see-own-cap": everyone,
  "manage-caps": admins("Only an admin can change a spending cap."),

  "see-workflows": everyone,
  "save-workflow": writers,
  "remove-workflow": both(
    writers,
    ownerOrAdmins("Only whoever saved it, or an admin, can delete it."),
  ),

  "see-recipes": everyone,
  "add-recipe": writers,
  "change-recipe": both(
    writers,
    ownerOrAdmins("Only an admin, or whoever added a recipe, can change it."),
  ),
};

type Action = keyof typeof POLICY;
type Subjects = { [Name in Action]: Parameters<(typeof POLICY)[Name]>[1] };

/** An action, with whatever its rule needs to know. */
export type AccessRequest = { [Name in Action]: { action: Name } & Subjects[Name] }[Action];

/** The same table, typed so that the compiler pairs each rule with its request. */
const RULES: { [Name in Action]: Rule<Subjects[Name]> } = POLICY;

/**
 * The one place that decides who may do what. It throws 404 for a chat that the principal may not
 * see, and 403 for any other refusal.
 */
export function authorize(principal: Reader, attempt: AccessRequest): void {
  if (principal.kind === "link") return authorizeLink(principal, attempt);
  if (principal.kind === "operator") return;
  const verdict = applyRule(principal, attempt.action, attempt);
  if (verdict !== true) throw new Problem(403, verdict);
}

function applyRule<Name extends Action>(
  person: Person,
  action: Name,
  subject: Subjects[Name],
): true | string {
  return RULES[action](person, subject);
}

/** A link reaches part of a tree, so it is refused unless the attempt names the session. */
function authorizeLink({ sessionId, childTranscripts }: LinkHolder, attempt: AccessRequest): void {
  if ("chat" in attempt) {
    const shared = attempt.agent?.tree.agents.get(sessionId);
    if (!shared || shared.trial || !attempt.agent?.isWithin(shared)) throw noSuchSession();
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
  } catch (error) {
    ignoreProblem(error);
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
  const isOpen = eq(chat.visibility, "team");
  const isOwner = inArray(chat.ownerId, ownerIdsOf(principal));
  const isMember = sql`instr(${chat.memberIds}, ${JSON.stringify(principal.id)})`;
  return sql`(${isOpen} or ${isOwner} or ${isMember})`;
}
