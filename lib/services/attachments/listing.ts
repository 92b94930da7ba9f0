import { formatAttachmentSize, TEXT_SUFFIX, type Attachment } from "@/lib/domain/attachments";
import { absolutePath } from "@/lib/domain/files";
import type { ContextPart } from "@/lib/domain/message";
import { quote } from "@/lib/domain/quoting";
import { required } from "@/lib/util/assert";

/** Tells the model where each attachment is. Names are quoted, since anyone may have chosen them. */
export function attachmentListing(attachments: Attachment[]): ContextPart {
  const heading = "Attached to this message, in the workspace that you share with your children:";
  return { type: "context", text: [heading, ...attachments.map(lineFor)].join("\n") };
}

export function workspacePathOf({ path }: Attachment): string {
  return required(path, "an attachment that was sent has a path");
}

function lineFor(attachment: Attachment): string {
  const { kind, hasText, warning } = attachment;
  const path = absolutePath(workspacePathOf(attachment));
  const text =
    kind === "folder"
      ? `Each document's text is beside it, under its name plus "${TEXT_SUFFIX}".`
      : `Its text is in ${quote(path + TEXT_SUFFIX)}.`;
  return [
    `- ${quote(path)} (${kind}, ${formatAttachmentSize(attachment)}).`,
    hasText && text,
    warning && `Warning: ${quote(warning)}`,
  ]
    .filter(Boolean)
    .join(" ");
}
