import type { Thread } from "@/lib/domain/comments";
import { formatBytes } from "@/lib/domain/files";
import { isNotice, type Message, type Part } from "@/lib/domain/message";
import type { Child, Session } from "@/lib/domain/session";
import { isKept, UNAVAILABILITY_NOTES, type ShownFile } from "@/lib/domain/shown-files";
import { CUT_NOTES, describeCompaction } from "@/lib/domain/transcript-notes";
import { totalTokens, type Usage } from "@/lib/domain/usage";
import { fenceCode } from "@/lib/util/code-fence";
import { pluralize } from "@/lib/util/text";
import type { ExportFormatter } from "./formatter";

// What anyone wrote is quoted, fenced or escaped, so that it cannot pass for the document's frame.

export function markdownFormatter(): ExportFormatter {
  return {
    extension: "md",
    mediaType: "text/markdown; charset=utf-8",
    session: (session, exportedAt) =>
      blocks(
        `# ${inline(session.title)}`,
        ...factsOf(session, session.treeUsage),
        `Exported from Skein at ${timeOf(exportedAt)}.`,
      ),
    child: (child, path, threads) =>
      blocks(
        `## ${path.map(inline).join(" › ")}`,
        ...factsOf(child, child.usage),
        ...resultOf(child),
        ...threads.flatMap(threadOf),
      ),
    message: (message, threads) =>
      blocks(headingOf(message), ...bodyOf(message), ...threads.flatMap(threadOf)),
    end: () => "",
  };
}

function factsOf(subject: Session | Child, usage: Usage): string[] {
  const { status, model, error, hold, deferral } = subject;
  const why = error ?? hold?.cause ?? ("pause" in subject ? subject.pause?.message : null);
  const facts = [
    `Status: ${status}`,
    hold &&
      `waiting for the model since ${timeOf(hold.since)}, next try at ${timeOf(hold.nextTryAt)}`,
    deferral &&
      `results wait for their group since ${timeOf(deferral.since)}, due at ${timeOf(deferral.dueAt)}`,
    model && inline(model),
    pluralize(usage.calls, "model call"),
    pluralize(totalTokens(usage), "token"),
    usage.cost !== null && `$${usage.cost.toFixed(4)}`,
  ];
  return [facts.filter(Boolean).join(" · "), why ? quoted(why) : ""];
}

function resultOf({ result, preview }: Child): string[] {
  if (result === null) return [];
  const isSummary = preview?.format === "markdown";
  return [
    "### Result",
    isSummary
      ? quoted((result as { summary: string }).summary)
      : fenced(JSON.stringify(result, null, 2), "json"),
  ];
}

function headingOf(message: Message): string {
  const { role, author, notes, createdAt, pending } = message;
  if (role === "tool") return "";
  const { ending, replayed, rowsEnded, compaction } = notes;
  let name = author.kind === "system" ? "Skein" : inline(author.name);
  if (ending) name = `Notice: ${inline(ending.label)} (${ending.stopReason})`;
  if (replayed) name = `Notice: replay of a workflow (${replayed.status})`;
  if (rowsEnded) name = `Notice: run over rows (${rowsEnded.status})`;
  if (compaction) name = describeCompaction(message);
  return `### ${name} · ${timeOf(createdAt)}${pending ? " · not yet read" : ""}`;
}

function bodyOf({ parts, notes, text }: Message): string[] {
  if (isNotice(notes)) return [fenced(text)];
  const attached = notes.attachments?.map(({ name }) => `Attached: ${inline(name)}`) ?? [];
  return [
    ...parts.flatMap((part) => partOf(part, notes)),
    ...attached,
    ...(notes.files ?? []).map(describeFile),
    notes.cut ? CUT_NOTES[notes.cut] : "",
  ];
}

/** The export holds no file, so it says which version was shown. */
function describeFile(file: ShownFile): string {
  if (!isKept(file)) {
    return `Not shown: ${inline(file.address)} (${UNAVAILABILITY_NOTES[file.unavailable]})`;
  }
  const version = `${formatBytes(file.size)}, SHA-256 ${file.digest}`;
  return `Shown, and not in this export: ${inline(file.path)} (${version})`;
}

function partOf(part: Part, { postponed }: Message["notes"]): string[] {
  switch (part.type) {
    case "text":
      return [quoted(part.text)];
    case "reasoning":
      return ["Reasoning:", quoted(part.text)];
    case "tool-call":
      return [`Calls **${inline(part.name)}**`, fenced(part.arguments, "json")];
    case "tool-result":
      return [
        `**${inline(part.name)}** ${part.isError && !postponed ? "failed" : "answered"}`,
        fenced(part.text),
      ];
    default:
      return [];
  }
}

function threadOf({ subject: { kind, tool }, comments, resolved }: Thread): string[] {
  const about = tool === undefined ? `this ${kind}` : `the call of ${inline(tool)}`;
  return [
    `#### Comments on ${about}${resolved ? ` · resolved by ${inline(resolved.by.name)}` : ""}`,
    ...comments.flatMap(({ author, createdAt, text }) => [
      `**${inline(author.name)}** · ${timeOf(createdAt)}`,
      quoted(text),
    ]),
  ];
}

function blocks(...texts: string[]): string {
  return texts.map((text) => text && `${text}\n\n`).join("");
}

function inline(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>#&~|$]/g, "\\$&");
}

/** HTML reaches past a quotation, a picture is fetched, and a definition holds for every link. */
const MAY_ESCAPE = /<[a-z!/?]|!\[|\]:/i;

/** Its own Markdown still works inside, and whatever it leaves open ends with the quotation. */
function quoted(text: string): string {
  if (MAY_ESCAPE.test(text)) return fenced(text, "markdown");
  return `> ${text.replace(/\r\n?|\n/g, "\n> ")}`;
}

function fenced(text: string, language = ""): string {
  return text && fenceCode(text, language);
}

function timeOf(at: number): string {
  return `${new Date(at).toISOString().slice(0, 19).replace("T", " ")} UTC`;
}
