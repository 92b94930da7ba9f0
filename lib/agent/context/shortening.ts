import type { MessageRow } from "@/lib/db/schema/trees";
import type { Part } from "@/lib/domain/message";
import { escapeReservedTags } from "@/lib/domain/quoting";
import {
  noticeBody,
  noticeIn,
  renderPart,
  renderParts,
  type StoredPart,
} from "@/lib/domain/stored-parts";
import { estimatePartChars } from "@/lib/models/estimate";
import { required } from "@/lib/util/assert";
import { pluralize, lastChars, firstChars } from "@/lib/util/text";

/** What a role and its delimiters add to each message. */
export const FRAME_CHARS = 16;
/** A text cut shorter than this would say too little to be worth a message of its own. */
const MIN_KEPT_CHARS = 500;
/** Enough for the lines that close a notice. */
const KEPT_END_CHARS = 60;
const MARK_CHARS = 140;
const MIN_LINE_CHARS = 100;

export function charsInRows(rows: readonly MessageRow[]): number {
  let chars = rows.length * FRAME_CHARS;
  for (const { parts } of rows) for (const part of parts) chars += charsIn(part);
  return chars;
}

function charsIn(part: StoredPart): number {
  return estimatePartChars(renderPart(part));
}

/**
 * The rows as the model is to see them in about `chars`. The longest texts lose their middle, and
 * say so. If there are too many rows for that, one message lists the opening of each.
 */
export function shortenRows(rows: MessageRow[], chars: number): MessageRow[] {
  if (charsInRows(rows) <= chars) return rows;
  const lengths = rows.flatMap(({ parts }) => parts.map(charsIn));
  const cap = capFor(lengths, chars - rows.length * FRAME_CHARS);
  if (cap < MIN_KEPT_CHARS) return [listOpenings(rows, chars)];
  return rows.map((row) => {
    if (row.parts.every((part) => charsIn(part) <= cap)) return row;
    const hint = readMoreHint(row);
    return {
      ...row,
      parts: row.parts.map((part) =>
        charsIn(part) <= cap ? part : cut(renderPart(part), cap, hint),
      ),
    };
  });
}

/** The greatest length to which the longest can be cut so that all fit. */
export function capFor(lengths: number[], chars: number): number {
  for (const [fitted, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(chars / (lengths.length - fitted));
    if (length > share) return share;
    chars -= length;
  }
  return Infinity;
}

function cut(part: Part, cap: number, hint: string): Part {
  if (part.type === "image") return { type: "context", text: "[An image was left out here.]" };
  if (part.type === "tool-call") {
    // The arguments must stay JSON, in which escapes can double a text.
    return {
      ...part,
      arguments: JSON.stringify({ shortened: firstChars(part.arguments, cap / 2) }),
    };
  }
  const opening = firstChars(part.text, cap - KEPT_END_CHARS - MARK_CHARS);
  const ending = lastChars(part.text, KEPT_END_CHARS);
  const lost = pluralize(part.text.length - opening.length - ending.length, "character");
  return { ...part, text: `${opening}\n[Shortened by ${lost} to fit.${hint}]\n${ending}` };
}

function readMoreHint({ notes, role }: MessageRow): string {
  if (notes.delivered)
    return ` \`agent_result\` with the id ${notes.delivered.childId} has it all.`;
  return role === "tool" ? " Ask for a smaller part to see the rest." : "";
}

function listOpenings(rows: MessageRow[], chars: number): MessageRow {
  const heading = `${pluralize(rows.length, "message")} did not fit, so only their openings follow. No person wrote this list. \`list_agents\` and \`agent_result\` have every child's whole result.`;
  const lines = [heading];
  const room = chars - heading.length - MARK_CHARS;
  const lineChars = Math.max(MIN_LINE_CHARS, Math.floor(room / rows.length) - 1);
  // What people wrote matters most, so it is the last to be left out.
  const isPersons = (row: MessageRow): number => Number(row.author.kind === "person");
  const listed = rows
    .toSorted((a, b) => isPersons(b) - isPersons(a))
    .slice(0, Math.max(0, Math.floor(room / (lineChars + 1))))
    .toSorted((a, b) => a.seq - b.seq);
  for (const row of listed) lines.push(firstChars(gistOf(row), lineChars).replaceAll("\n", " "));
  if (listed.length < rows.length) lines.push(`[And ${rows.length - listed.length} more.]`);
  const parts: Part[] = [{ type: "context", text: escapeReservedTags(lines.join("\n")) }];
  const place = required(rows[0], "rows that do not fit are at least one");
  return { ...place, role: "user", author: { kind: "system" }, parts, notes: {}, step: null };
}

function gistOf(row: MessageRow): string {
  const { delivered, ending } = row.notes;
  if (!delivered) return transcriptOf(row);
  const notice = noticeIn(row.parts);
  // A chat that was continued from a link has only the text of the notices that it copied.
  const body = notice ? noticeBody(notice) : `Outcome: ${ending?.stopReason}\n${transcriptOf(row)}`;
  return `Child ${delivered.childId} ${JSON.stringify(ending?.label)}\n${body}`;
}

/** A row as plain text, for a model that is only to read it. */
export function transcriptOf({ role, parts }: MessageRow): string {
  const lines = renderParts(parts).flatMap((part) => {
    if (part.type === "reasoning") return [];
    if (part.type === "image") return `[The image ${part.name}]`;
    return part.type === "tool-call" ? `[Calls ${part.name} with ${part.arguments}]` : part.text;
  });
  return `${role}: ${lines.join("\n")}`;
}
