import { formatAttachmentSize, type Attachment } from "@/lib/domain/attachments";
import { absolutePath } from "@/lib/domain/files";
import type { ContextPart } from "@/lib/domain/message";
import { quote } from "@/lib/domain/quoting";
import { required } from "@/lib/util/assert";

const DOCUMENT_HINT =
  "`read_file` and `search_files` read documents as text. For the shell, `save_text` writes that text to a file.";

/** Tells the model where each attachment is. Names are quoted, since anyone may have chosen them. */
export function attachmentListing(attachments: Attachment[]): ContextPart {
  const heading = "Attached to this message, in the workspace that you share with your children:";
  const lines = [heading, ...attachments.map(lineFor)];
  if (attachments.some(({ hasText }) => hasText)) lines.push(DOCUMENT_HINT);
  return { type: "context", text: lines.join("\n") };
}

export function workspacePathOf({ path }: Attachment): string {
  return required(path, "an attachment that was sent has a path");
}

function lineFor(attachment: Attachment): string {
  const { kind, scannedPages, warning } = attachment;
  const path = absolutePath(workspacePathOf(attachment));
  return [
    `- ${quote(path)} (${kind}, ${formatAttachmentSize(attachment)}).`,
    scannedPages && "`read_file` shows any `page` that is not pictured below.",
    warning && `Warning: ${quote(warning)}`,
  ]
    .filter(Boolean)
    .join(" ");
}
