import { Problem } from "@/lib/util/problem";

const NAMED_MATCHES = 5;

/**
 * Replaces the one place where `old` occurs. LF and CRLF match each other, since a model sees no
 * difference. New lines end as the line of the match does, and all else stays as it was.
 */
export function replaceOnce(text: string, old: string, replacement: string): string {
  const plain = withLf(text);
  const wanted = withLf(old);
  const at = onlyMatch(plain, wanted);
  const start = offsetIn(text, at);
  const end = offsetIn(text, at + wanted.length);
  const next = text.indexOf("\n", start);
  const ending = text[(next < 0 ? text.lastIndexOf("\n") : next) - 1] === "\r" ? "\r\n" : "\n";
  return text.slice(0, start) + withLf(replacement).replaceAll("\n", ending) + text.slice(end);
}

function withLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

function onlyMatch(text: string, wanted: string): number {
  const matches: number[] = [];
  let at = text.indexOf(wanted);
  for (; at >= 0 && matches.length < NAMED_MATCHES; at = text.indexOf(wanted, at + 1)) {
    matches.push(at);
  }
  const [first] = matches;
  if (first === undefined) {
    throw new Problem(409, `old_text is not in the file. ${hintFor(text, wanted)}`);
  }
  if (matches.length === 1) return first;
  const lines = matches.map((match) => lineAt(text, match)).join(", ") + (at < 0 ? "" : ", …");
  throw new Problem(
    409,
    `old_text occurs more than once, at lines ${lines}. Include more of the text around it.`,
  );
}

function hintFor(text: string, wanted: string): string {
  const [first = ""] = wanted.trim().split("\n", 1);
  const at = first ? text.indexOf(first.trim()) : -1;
  if (at < 0) return "The file may have changed: read it again, and leave out the line numbers.";
  return `Its first line is at line ${lineAt(text, at)}, but the spacing or a later line differs. Read that part again.`;
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** Where an offset of the text with LF alone lies in the text itself. */
function offsetIn(text: string, plainOffset: number): number {
  let offset = plainOffset;
  for (let at = text.indexOf("\r\n"); at >= 0 && at < offset; at = text.indexOf("\r\n", at + 2)) {
    offset++;
  }
  return offset;
}
