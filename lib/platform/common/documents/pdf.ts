import type { PageComplexityStats } from "@llamaindex/liteparse-wasm";
import { formatShortList } from "@/lib/domain/attachments";
import type { DocumentText } from "@/lib/domain/documents";
import { pluralize } from "@/lib/util/text";
import { leftOutAttachments } from "./left-out";
import { readPage, type PageText } from "./pdf-page";
import { surveyPages, type PageSurvey } from "./pdf-survey";
import type { DocumentRuntime } from "./runtime";

const MAX_PAGES = 5_000;
/** Surveying a page takes longer than reading it. */
const MAX_SURVEYED_PAGES = 1_000;
/** A scanner or a fax may stamp a date or a number on the picture. */
const MAX_STAMP_CHARS = 100;
const MIN_DRAWING_COVERAGE = 0.05;

/** The text is PDF.js's, because liteparse reverses Arabic and Hebrew words, and drops some letters. */
export async function readPdf(bytes: Uint8Array, runtime: DocumentRuntime): Promise<DocumentText> {
  const surveys = await surveyPages(bytes, MAX_SURVEYED_PAGES, await runtime.liteparse());
  const { read, pages, leftOut } = await readText(bytes, surveys, runtime);
  const where = (has: (page: PageText, look?: PageComplexityStats) => unknown): number[] =>
    read.flatMap((page, at) => (has(page, surveys[at]?.looks) ? [at + 1] : []));
  const scannedPages = where(isScan);
  const illustrated = where(
    (page, look) =>
      !isScan(page, look) &&
      (look?.hasSubstantialImages || look?.fullPageImage || hasDrawing(look)),
  );
  if (illustrated.length > 0) {
    leftOut.unshift(
      `The pictures and drawings on ${pageList(illustrated)} are left out of the text.`,
    );
  }
  if (scannedPages.length > 0) {
    const are = scannedPages.length > 1 ? "are scans or pictures" : "is a scan or a picture";
    leftOut.unshift(`The text lacks what is on ${pageList(scannedPages)}, which ${are}.`);
  }
  const text = read.map((page, at) => `[Page ${at + 1}]\n${page.text}\n`).join("\n");
  return { format: "pdf", text, leftOut, pages, scannedPages };
}

async function readText(
  bytes: Uint8Array,
  surveys: PageSurvey[],
  runtime: DocumentRuntime,
): Promise<{ read: PageText[]; pages: number; leftOut: string[] }> {
  const loading = await runtime.openPdf({ data: new Uint8Array(bytes), verbosity: 0 });
  try {
    const pdf = await loading.promise;
    const read: PageText[] = [];
    const broken: number[] = [];
    for (let number = 1; number <= Math.min(pdf.numPages, MAX_PAGES); number++) {
      const page = await pdf
        .getPage(number)
        .then((opened) => readPage(opened, surveys[number - 1]?.struck ?? []))
        .catch(() => void broken.push(number));
      read.push(page ?? { text: "", drawn: 0, attachments: [] });
    }
    const files = ((await pdf.getAttachments()) ?? {}) as Record<string, { filename: string }>;
    const { IsXFAPresent, IsAcroFormPresent } = (await pdf.getMetadata()).info as Record<
      string,
      boolean
    >;
    const leftOut = [
      pdf.numPages > MAX_PAGES && `Only its first ${pluralize(MAX_PAGES, "page")} are in the text.`,
      pdf.numPages > MAX_SURVEYED_PAGES &&
        `Past its first ${pluralize(MAX_SURVEYED_PAGES, "page")}, pictures and strikethrough are not noted.`,
      broken.length > 0 && `It is damaged, and ${pageList(broken)} could not be read.`,
      IsXFAPresent &&
        !IsAcroFormPresent &&
        "Its XFA form is left out. Print it to a new PDF to have it read.",
      ...leftOutAttachments([
        ...Object.values(files).map(({ filename }) => filename),
        ...read.flatMap(({ attachments }) => attachments),
      ]),
    ];
    return { read, pages: pdf.numPages, leftOut: leftOut.filter((one) => typeof one === "string") };
  } finally {
    await loading.destroy();
  }
}

function isScan({ drawn }: PageText, look?: PageComplexityStats): boolean {
  if (!look) return drawn === 0;
  const isCovered = look.fullPageImage || look.imageCoverage > 0.5;
  const hasInk =
    look.imageBlockCount > 0 || Boolean(look.uncoveredVectorArea || look.layout?.figureCount);
  return isCovered ? drawn < MAX_STAMP_CHARS : drawn === 0 && hasInk;
}

/** liteparse also counts a table's borders and a form's boxes as figures. */
function hasDrawing(look?: PageComplexityStats): boolean {
  const { figureCoverage = 0, ruledTableCoverage = 0 } = look?.layout ?? {};
  return figureCoverage - ruledTableCoverage > MIN_DRAWING_COVERAGE;
}

/** Such as "pages 1 to 4, 9". */
function pageList(pages: number[]): string {
  const ends = pages.filter((page, at) => pages[at + 1] !== page + 1);
  const ranges = pages
    .filter((page, at) => pages[at - 1] !== page - 1)
    .map((start, at) => (start === ends[at] ? `${start}` : `${start} to ${ends[at]}`));
  return `${pages.length > 1 ? "pages" : "page"} ${formatShortList(ranges)}`;
}
