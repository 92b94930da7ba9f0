import { formatOf, type DocumentText, type Picture } from "@/lib/domain/documents";
import type { Workbook } from "@/lib/tables/workbook";
import type { Clock } from "@/lib/util/clock";
import { digestOfBytes } from "@/lib/util/digest";
import type { Bytes } from "../workspace/file-store";
import type { DocumentReader } from "./reader";
import { CacheBudget, ResultCache } from "./result-cache";

/** About what a cell takes in memory. */
const CELL_BYTES = 100;

/**
 * The one way to the document reader. What it has read is kept by the file's content, and only in
 * memory, so that it is never stale, and outlives neither an upgrade nor a chat's files on disk.
 * Every asker gets the same object, and must not change it.
 */
export class Documents {
  private readonly texts: ResultCache<DocumentText | null>;
  private readonly pictures: ResultCache<Picture>;
  private readonly workbooks: ResultCache<Workbook>;

  constructor(
    private readonly reader: DocumentReader,
    clock: Clock,
    cacheBytes: number,
  ) {
    const budget = new CacheBudget(cacheBytes);
    this.texts = new ResultCache(budget, clock, (read) => 2 * (read?.text.length ?? 0));
    this.pictures = new ResultCache(budget, clock, ({ bytes }) => bytes.length);
    this.workbooks = new ResultCache(budget, clock, ({ sheets }) =>
      sheets.flatMap(({ rows }) => rows).reduce((sum, row) => sum + row.length * CELL_BYTES, 0),
    );
  }

  /** Null for what is no document, such as text, an image or an ordinary zip. */
  async text(bytes: Bytes, signal: AbortSignal): Promise<DocumentText | null> {
    if (!formatOf(bytes)) return null;
    const key = await digestOfBytes(bytes);
    return this.texts.get(key, signal, (shared) => this.reader.read(bytes, shared));
  }

  /** A page of a PDF or a TIFF, counted from 1, or any other image as its page 1. */
  async picture(bytes: Bytes, page: number, signal: AbortSignal): Promise<Picture> {
    const key = `${await digestOfBytes(bytes)} ${page}`;
    return this.pictures.get(key, signal, (shared) => this.reader.picture(bytes, page, shared));
  }

  /** The cells of a workbook, or of CSV, TSV or JSON rows. */
  async workbook(bytes: Bytes, signal: AbortSignal): Promise<Workbook> {
    const key = await digestOfBytes(bytes);
    return this.workbooks.get(key, signal, (shared) => this.reader.workbook(bytes, shared));
  }
}
