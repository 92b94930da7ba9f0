import PostalMime, { type Address } from "postal-mime";
import type { DocumentText } from "@/lib/domain/documents";
import { mailbox, writeMail } from "./mail";

export async function readEml(bytes: Uint8Array): Promise<DocumentText> {
  const mail = await PostalMime.parse(withoutByteOrderMark(bytes));
  return writeMail("eml", {
    fields: {
      From: listOf(mail.from && [mail.from]),
      "Reply-To": listOf(mail.replyTo),
      To: listOf(mail.to),
      Cc: listOf(mail.cc),
      Bcc: listOf(mail.bcc),
      // As it was written, which keeps the sender's time of day.
      Date: mail.headers.find(({ key }) => key === "date")?.value,
      Subject: mail.subject,
    },
    html: mail.html,
    text: mail.text,
    attachments: mail.attachments.map(
      ({ filename, mimeType }) => filename ?? `unnamed ${mimeType}`,
    ),
  });
}

/** Notepad and PowerShell add one, and may save the mail as UTF-16. */
function withoutByteOrderMark(bytes: Uint8Array): Uint8Array | string {
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be", 0xef: "utf-8" }[bytes[0] ?? 0];
  return encoding ? new TextDecoder(encoding).decode(bytes) : bytes;
}

function listOf(addresses: Address[] = []): string {
  return addresses
    .flatMap((one) => one.group ?? [one])
    .map(({ name, address }) => mailbox(name, address))
    .join(", ");
}
