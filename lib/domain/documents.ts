import { bytesToHex } from "@noble/hashes/utils.js";

type DocumentFormat =
  | "pdf"
  | "docx"
  | "doc"
  | "odt"
  | "rtf"
  | "epub"
  | "pptx"
  | "ppt"
  | "odp"
  | "eml"
  | "msg"
  | "workbook";

/** What a document says. */
export interface DocumentText {
  format: DocumentFormat;
  /** Markdown, except that a PDF and a mail are plain text, and a workbook's sheets are CSV. */
  text: string;
  /** What the text lacks, in sentences for both a model and a person. */
  leftOut: string[];
  /** How many pages a PDF has. */
  pages?: number;
  /** The pages of a PDF, counted from 1, whose words can be read only in their picture. */
  scannedPages?: number[];
}

/** One page or image, as a PNG, JPEG, GIF or WebP that models and browsers take. */
export interface Picture {
  bytes: Uint8Array;
  /** How many pages its file has. Only a PDF or a TIFF has more than one. */
  pages: number;
}

/** How much of a file `formatOf` looks at. */
export const OPENING_BYTES = 8_192;

const IMAGE_FORMATS = ["heic", "tiff", "bmp"] as const;
/** Images that must be converted before a model or a browser can show them. */
export type ImageFormat = (typeof IMAGE_FORMATS)[number];

/**
 * What a file's opening shows. Only the reader can tell whether a container holds a document: a
 * `zip`, or the `compound` file of older Office programs.
 */
export type FileFormat = "pdf" | "rtf" | "eml" | "zip" | "compound" | ImageFormat;

/** In hexadecimal. */
const SIGNATURES: [FileFormat, RegExp][] = [
  ["zip", /^504b0304/],
  ["compound", /^d0cf11e0a1b11ae1/],
  ["tiff", /^(49492[ab]00|4d4d002[ab])/],
  ["bmp", /^424d.{24}(0c|28|34|38|40|6c|7c)000000/],
  // "ftyp", and then "heic", "heix", "hevc", "hevx", "mif1" or "msf1".
  ["heic", /^.{8}66747970(6865(69|76)(63|78)|6d(69|73)6631)/],
];

/** Fields that mail programs write, and that notes with a "From:" line and HTTP logs lack. */
const MAIL_FIELD = /^(mime-version|message-id|received|return-path|content-type):/im;

/** Some programs write a few lines before it. Then binary data tells it from source code that quotes one. */
const PDF_OPENING = /^\s*%PDF-|^[^]{0,1024}%PDF-\d\.\d\s+%[^\t-~]{2}/;

/** Undefined for a file that the document reader has no use for, such as text or a PNG. */
export function formatOf(bytes: Uint8Array): FileFormat | undefined {
  const hex = bytesToHex(bytes.subarray(0, 18));
  const signed = SIGNATURES.find(([, signature]) => signature.test(hex));
  if (signed) return signed[0];
  const opening = new TextDecoder(utf16Of(bytes)).decode(bytes.subarray(0, OPENING_BYTES));
  if (PDF_OPENING.test(opening)) return "pdf";
  if (/^\s*\{\\rtf/.test(opening)) return "rtf";
  return isMail(opening) ? "eml" : undefined;
}

export function isImageFormat(format: FileFormat | undefined): format is ImageFormat {
  return IMAGE_FORMATS.some((image) => image === format);
}

/** For text that begins in ASCII, with or without a byte-order mark. */
export function utf16Of(bytes: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  const hex = bytesToHex(bytes.subarray(0, 4));
  if (/^(fffe|..00..00)/.test(hex)) return "utf-16le";
  return /^(feff|00..00)/.test(hex) ? "utf-16be" : undefined;
}

function isMail(opening: string): boolean {
  const [header = ""] = opening.split(/\n\r?\n|\r\r(?!\n)/, 1);
  // A mailbox file begins so, and so does a patch that git has made, which no server has received.
  if (header.startsWith("From ")) return /^(received|x-gm-thrid):/im.test(header);
  // A server's own fields can fill the opening before the sender is named.
  const hasSender = /^(from|received):/im.test(header);
  return /^[\w-]+:/.test(header) && hasSender && MAIL_FIELD.test(header);
}
