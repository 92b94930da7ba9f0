import type { StoredComment, ThreadRow } from "@/lib/db/schema/threads";
import type { Comment, Thread } from "@/lib/domain/comments";
import type { NamedPerson } from "@/lib/domain/mentions";

export function teamThread(row: ThreadRow): Thread {
  const { id, sessionId, seq, callId, subject, comments, resolved } = row;
  const step = { seq, callId: callId ?? undefined };
  return { id, sessionId, ...step, subject, comments: comments.map(teamComment), resolved };
}

function teamComment(comment: StoredComment): Comment {
  const { id, author, text, mentionedIds, createdAt, editedAt, isSent } = comment;
  return { id, author, text, mentionedIds, createdAt, editedAt, isSent };
}

/** The opening of a call's arguments is left out, since it may hold an id from above the link. */
export function linkThread(row: ThreadRow): Thread {
  const { id, sessionId, seq, callId, subject, comments, resolved } = row;
  const { kind, tool, quote } = subject;
  return {
    id,
    sessionId,
    seq,
    callId: callId ?? undefined,
    subject: { kind, tool, quote: kind === "call" ? "" : quote },
    comments: comments.map(linkComment),
    resolved: resolved && { by: publicPerson(resolved.by), at: resolved.at },
  };
}

function linkComment(comment: StoredComment): Comment {
  const { id, author, createdAt, editedAt, isSent } = comment;
  const text = publicText(comment);
  return { id, author: publicPerson(author), text, mentionedIds: [], createdAt, editedAt, isSent };
}

/** Some people give their e-mail address as their name. */
export function publicPerson({ name }: Pick<NamedPerson, "name">): NamedPerson {
  return { id: "", name: name.includes("@") ? "A member" : name };
}

/** A comment's text, in which each mention has the name that a link may show. */
export function publicText({ text, mentionSpans }: StoredComment): string {
  return mentionSpans.reduceRight((rest, [start, end]) => {
    const { name } = publicPerson({ name: rest.slice(start + 1, end) });
    return `${rest.slice(0, start)}@${name}${rest.slice(end)}`;
  }, text);
}
