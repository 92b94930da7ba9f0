import PostalMime, { type Address } from "postal-mime";
import { utf16Of, type DocumentText } from "@/lib/domain/documents";
import { mailbox, writeMail } from "./mail";

/** In a mailbox file, this line comes before each mail. */
const SEPARATOR = /^From .*\r?\n(?=[\w-]+:)/m;

/** One mail, or a mailbox file of several. */
export async function readEml(bytes: Uint8Array): Promise<DocumentText> {
  // Notepad and PowerShell may save a mail as UTF-16, or with a byte-order mark.
  const encoding = utf16Of(bytes) ?? (bytes[0] === 0xef ? "utf-8" : undefined);
  const source = encoding
    ? Buffer.from(new TextDecoder(encoding).decode(bytes))
    : Buffer.from(bytes);
  // Latin-1 keeps every byte. Old Mac programs end a line with a carriage return alone.
  const whole = source.toString("latin1").replace(/\r(?!\r*\n)/g, "\n");
  const sources = whole.startsWith("From ") ? whole.split(SEPARATOR).filter(Boolean) : [whole];
  const mails: DocumentText[] = [];
  for (const one of sources) mails.push(await readOne(Buffer.from(one, "latin1")));
  return {
    format: "eml",
    text: mails.map(({ text }) => text).join("\n---\n\n"),
    leftOut: [...new Set(mails.flatMap(({ leftOut }) => leftOut))],
  };
}

async function readOne(bytes: Uint8Array): Promise<DocumentText> {
  const mail = await PostalMime.parse(bytes);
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

function listOf(addresses: Address[] = []): string {
  return addresses
    .flatMap((one) => one.group ?? [one])
    .map(({ name, address }) => mailbox(name, address))
    .join(", ");
}
