import { formatOf, OPENING_BYTES, type DocumentText } from "@/lib/domain/documents";
import { readWorkbook } from "@/lib/tables/read";
import { workbookText } from "@/lib/tables/text";
import type { Workbook } from "@/lib/tables/workbook";
import { Archive } from "./archive";
import { fillChartGaps } from "./charts";
import { readStreams } from "./compound-file";
import { markDoc } from "./doc";
import { markDocx } from "./docx";
import { readEml } from "./eml";
import { markEpub } from "./epub";
import { leftOutOfParts } from "./left-out";
import { readMsg } from "./msg";
import { readOffice } from "./office";
import { markOpenDocument } from "./open-document";
import { readPdf } from "./pdf";
import { markPpt } from "./ppt";
import { markPptx } from "./pptx";
import { checkDocumentSize, damaged, locked, refuse } from "./refusals";
import { markRtf } from "./rtf";
import type { DocumentRuntime, SizeLimits } from "./runtime";

const MAX_TEXT_BYTES = 25_000_000;

/** A zip that has none of these parts at its top is no document. */
const DOCUMENT_PART =
  /^(\[Content_Types\]\.xml|mimetype|word\/document\.xml|xl\/workbook\.xml|META-INF\/(container|manifest)\.xml)$/;
/** The name of a zip's first part follows a header of 30 bytes. */
const FIRST_PART = /^[^]{30}(\[Content_Types\]|mimetype|(_rels|docProps|word|ppt|xl)[/\\])/;

const MARKERS = {
  docx: markDocx,
  pptx: markPptx,
  odt: markOpenDocument,
  odp: markOpenDocument,
  epub: markEpub,
};

type ZipFormat = keyof typeof MARKERS | "workbook";

const MAIN_PARTS: [ZipFormat, RegExp][] = [
  ["workbook", /^xl\/workbook\./],
  ["docx", /^word\/document\d*\.xml$/],
  ["pptx", /^ppt\/presentation\.xml$/],
  ["epub", /^META-INF\/container\.xml$/],
];
const DESCRIPTIONS: [ZipFormat, RegExp][] = [
  ["odt", /opendocument\.text/],
  ["odp", /opendocument\.presentation/],
  ["workbook", /opendocument\.spreadsheet|<(\w+:)?workbook\s/],
  ["docx", /<(\w+:)?document\s/],
  ["pptx", /<(\w+:)?presentation\s/],
];

/** Null for what is no document. */
export async function readDocument(
  bytes: Uint8Array,
  runtime: DocumentRuntime,
): Promise<DocumentText | null> {
  const document = await readByFormat(bytes, runtime).catch(refuse);
  checkDocumentSize("has a text of", Buffer.byteLength(document?.text ?? ""), MAX_TEXT_BYTES);
  return document;
}

/** `readWorkbook`, once the file is known to be within the limits. */
export async function readSheets(bytes: Uint8Array, limits: SizeLimits): Promise<Workbook> {
  checkDocumentSize("is", bytes.length, limits.fileBytes);
  if (formatOf(bytes) !== "zip") return readWorkbook(bytes);
  const archive = await Archive.open(bytes).catch(refuse);
  archive.checkSize(limits.workbookBytes);
  return readWorkbook(await archive.pack().catch(refuse));
}

async function readByFormat(
  bytes: Uint8Array,
  runtime: DocumentRuntime,
): Promise<DocumentText | null> {
  const format = formatOf(bytes);
  if (format === "zip") return readZip(bytes, runtime);
  checkDocumentSize("is", bytes.length, runtime.limits.fileBytes);
  switch (format) {
    case "pdf":
      return readPdf(bytes, runtime);
    case "eml":
      return readEml(bytes);
    case "rtf":
      return readOffice("rtf", markRtf(bytes), await runtime.anydoc());
    case "compound":
      return readCompoundFile(bytes, runtime);
    default:
      return null;
  }
}

async function readZip(bytes: Uint8Array, runtime: DocumentRuntime): Promise<DocumentText | null> {
  const archive = await Archive.open(bytes).catch(() => {
    const opening = Buffer.from(bytes.subarray(0, OPENING_BYTES)).toString("latin1");
    if (FIRST_PART.test(opening)) throw damaged();
  });
  if (!archive?.names.some((name) => DOCUMENT_PART.test(name))) return null;
  const { limits } = runtime;
  checkDocumentSize("is", bytes.length, limits.fileBytes);
  archive.checkSize(limits.workbookBytes);
  const format = await zipFormatOf(archive);
  if (format === "workbook") return workbookDocument(await archive.pack());
  if (!format) return null;
  archive.checkSize(limits.documentBytes);
  const margins = await MARKERS[format](archive);
  await fillChartGaps(archive);
  const marked = { bytes: await archive.pack(), leftOut: leftOutOfParts(archive.names), margins };
  return readOffice(format, marked, await runtime.anydoc());
}

/** By the usual name of its main part, or else by what it says of itself. */
async function zipFormatOf(archive: Archive): Promise<ZipFormat | undefined> {
  const named = MAIN_PARTS.find(([, part]) => archive.names.some((name) => part.test(name)));
  if (named) return named[0];
  const [main = "META-INF/manifest.xml"] = await archive.related("", "officeDocument");
  const description = (await archive.text("mimetype")) || (await archive.text(main));
  return DESCRIPTIONS.find(([, words]) => words.test(description))?.[0];
}

async function readCompoundFile(
  bytes: Uint8Array,
  runtime: DocumentRuntime,
): Promise<DocumentText | null> {
  const streams = readStreams(bytes);
  const names = [...streams.keys()];
  // Office wraps a newer file that has a password in the older container.
  if (streams.has("EncryptedPackage")) throw locked();
  if (names.some((name) => /^(work)?book$/i.test(name))) return workbookDocument(bytes);
  if (names.some((name) => name.startsWith("__substg1.0_"))) return readMsg(streams, runtime);
  const format = streams.has("WordDocument") ? "doc" : streams.has("PowerPoint Document") && "ppt";
  if (!format) return null;
  const marked = format === "doc" ? markDoc(streams) : markPpt(streams);
  marked.leftOut.push(...leftOutOfParts(names.filter((name) => streams.get(name)?.length)));
  return readOffice(format, marked, await runtime.anydoc());
}

async function workbookDocument(bytes: Uint8Array): Promise<DocumentText> {
  const workbook = await readWorkbook(bytes);
  return { format: "workbook", text: workbookText(workbook), leftOut: workbook.leftOut };
}
