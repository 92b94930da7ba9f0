import { decompressRTF } from "@kenjiuno/decompressrtf";
import msgreader, { type FieldsData } from "@kenjiuno/msgreader";
import iconv from "iconv-lite";
import type { DocumentText } from "@/lib/domain/documents";
import { writeStreams, type Streams } from "./compound-file";
import { mailbox, writeMail } from "./mail";
import { readOffice } from "./office";
import { damaged } from "./refusals";
import { markRtf } from "./rtf";
import type { DocumentRuntime } from "./runtime";

const MsgReader = (msgreader as unknown as { default: typeof msgreader }).default;

/** Folders, which the paths of their streams imply, and the content of attachments. */
const UNNEEDED = /^$|\/$|__substg1\.0_37010102$/;

/** Windows' numbers for the encodings that are not named by them. */
const ENCODINGS: Record<number, string> = {
  20127: "cp1252",
  50220: "cp932",
  51932: "euc-jp",
  65001: "utf8",
};

/** Outlook also saves appointments and contacts in this format. */
export async function readMsg(streams: Streams, runtime: DocumentRuntime): Promise<DocumentText> {
  // The library follows a damaged file's loops for ever, so it gets a sound copy.
  const bytes = writeStreams(
    Object.fromEntries([...streams].filter(([name]) => !UNNEEDED.test(name))),
  );
  const parse = (ansiEncoding?: string): FieldsData => {
    const reader = new MsgReader(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
    reader.parserConfig = { ansiEncoding };
    return reader.getFileData();
  };
  // The encoding of its texts is among its fields.
  const { error, messageCodepage, internetCodepage } = parse();
  if (error) throw damaged();
  const mail = parse(encodingOf(messageCodepage ?? internetCodepage));
  const html =
    mail.bodyHtml ?? (mail.html && iconv.decode(mail.html, encodingOf(internetCodepage)));
  const recipients = (type: FieldsData["recipType"]): string =>
    (mail.recipients ?? [])
      .filter(({ recipType = "to" }) => recipType === type)
      .map(({ name, smtpAddress, email }) => mailbox(name, smtpAddress ?? email))
      .join(", ");
  return writeMail("msg", {
    fields: {
      From: mailbox(mail.senderName, mail.senderSmtpAddress ?? mail.senderEmail),
      To: recipients("to"),
      Cc: recipients("cc"),
      Bcc: recipients("bcc"),
      Date: mail.clientSubmitTime ?? mail.messageDeliveryTime,
      Subject: mail.subject,
      Start: mail.apptStartWhole,
      End: mail.apptEndWhole,
      Location: mail.apptLocation,
      Company: mail.companyName,
      Email: mail.email1EmailAddress,
      Phone: mail.businessTelephoneNumber ?? mail.mobileTelephoneNumber,
      Address: mail.postalAddress,
    },
    html,
    text: mail.body ?? (await richTextOf(mail, runtime)),
    attachments: (mail.attachments ?? []).map(
      ({ fileName, name, fileNameShort }) => fileName ?? name ?? fileNameShort ?? "unnamed",
    ),
  });
}

async function richTextOf(
  { compressedRtf }: FieldsData,
  runtime: DocumentRuntime,
): Promise<string> {
  if (!compressedRtf) return "";
  const rtf = Uint8Array.from(decompressRTF([...compressedRtf]));
  return readOffice("rtf", markRtf(rtf), await runtime.anydoc()).text;
}

function encodingOf(codePage = 1252): string {
  const name = ENCODINGS[codePage] ?? `cp${codePage}`;
  return iconv.encodingExists(name) ? name : "cp1252";
}
