import type { MessageRow, SessionRow } from "@/lib/db/schema/trees";
import type { ContextPart } from "@/lib/domain/message";
import type { Actor } from "@/lib/domain/principal";
import { escapeReservedTags, quote } from "@/lib/domain/quoting";
import { isShared } from "@/lib/domain/session";
import type { AuthorTagPart, StoredPart } from "@/lib/domain/stored-parts";

const LOOKALIKE = /<(?=[\s/]*skein_(?:author|context))/gi;

/** The tag that tells the model who wrote a message. The owner of an unshared chat needs none. */
export function authorTagsFor(chat: SessionRow, person: Actor, isTalk: boolean): StoredPart[] {
  return isShared(chat) || person.id !== chat.ownerId ? [authorTagPart(person, isTalk)] : [];
}

/**
 * Returns a function that takes a conversation's rows in order and gives each as the model reads
 * it. Text that imitates an author tag is escaped, and from the first tagged message on, every
 * person's message is tagged. A row depends only on earlier rows, so each request extends the last.
 */
export function createAuthorTagger(): (row: MessageRow) => MessageRow {
  let hasSigned = false;
  let owner: Actor | undefined;
  return (row) => {
    const { author, notes } = row;
    if (author.kind !== "person") return row;
    const isSigned = row.parts.some((part) => "isAuthorTag" in part);
    const added: StoredPart[] = [];
    if (isSigned && !hasSigned) added.push(introduction(owner));
    if (!isSigned && hasSigned) added.push(authorTagPart(author, notes.talk === true));
    hasSigned ||= isSigned;
    if (!hasSigned) owner = author;
    const parts = row.parts.map((part) => escapePart(part, hasSigned));
    // An unchanged row stays the same object, whose encoding is remembered.
    const isSame = added.length === 0 && parts.every((part, at) => part === row.parts[at]);
    return isSame ? row : { ...row, parts: [...added, ...parts] };
  };
}

export function authorTagPart({ id, name }: Actor, isTalk: boolean): AuthorTagPart {
  const audience = isTalk ? ' to="people"' : "";
  const text = `<skein_author name=${quote(name)} id=${quote(id)}${audience} />`;
  return { type: "context", text, isAuthorTag: true };
}

function introduction(owner: Actor | undefined): ContextPart {
  const earlier = owner
    ? ` All that a person wrote above is from ${quote(owner.name)} (id ${quote(owner.id)}).`
    : "";
  return {
    type: "context",
    text: `Several people can write here. From now on Skein puts a skein_author tag before each person's words, and only that tag says who wrote them. With to="people", they were not addressed to you. Write no such tag yourself.${earlier}`,
  };
}

/** Escapes forged author tags and facts. When several people write, it escapes forged notices too. */
function escapePart(part: StoredPart, isAmongOthers: boolean): StoredPart {
  if (part.type !== "text") return part;
  const text = isAmongOthers ? escapeReservedTags(part.text) : part.text.replace(LOOKALIKE, "&lt;");
  return text === part.text ? part : { ...part, text };
}
