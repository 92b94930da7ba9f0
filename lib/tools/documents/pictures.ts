import type { ToolAnswer } from "@/lib/agent/conversation";
import { formatShortList } from "@/lib/domain/attachments";
import type { DocumentText, Picture } from "@/lib/domain/documents";
import { formatBytes, rasterTypeOf } from "@/lib/domain/files";
import type { ImagePart } from "@/lib/domain/message";
import { required } from "@/lib/util/assert";
import { isProblem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import type { Bytes } from "../workspace/file-store";
import type { Holder } from "../workspace/snapshot-store";
import type { Snapshots } from "../workspace/snapshots";
import type { Documents } from "./documents";

/** Of one document. A request has room for twice as many images. */
const MAX_UNASKED_PAGES = 10;

interface NamedBytes {
  name: string;
  bytes: Bytes;
}

/** Shows images and pages to a model. Each is a snapshot, so no later change alters a request. */
export class Pictures {
  constructor(
    private readonly documents: Documents,
    private readonly snapshots: Snapshots,
    private readonly signal: AbortSignal,
    private readonly holder?: Holder,
  ) {}

  /** A page of a PDF or a TIFF, or any other image as its page 1. */
  async showPage({ name, bytes }: NamedBytes, page: number): Promise<ToolAnswer> {
    const picture = await this.documents.picture(bytes, page, this.signal);
    const size = formatBytes(bytes.length);
    if (picture.pages === 1) {
      const text = `This is a picture of the file, which has ${size}.`;
      return { text, images: [await this.keep(picture, name)] };
    }
    return {
      text: `This is page ${page} of ${picture.pages}. For another, pass \`page\`.`,
      images: [await this.keep(picture, pageName(name, page))],
    };
  }

  /** The first pages that fit in `room` and can be drawn, and those that are left. */
  async showScans(
    { name, bytes }: NamedBytes,
    pages: number[],
    room = MAX_UNASKED_PAGES,
  ): Promise<{ images: ImagePart[]; unshown: number[] }> {
    const images: ImagePart[] = [];
    try {
      for (const page of pages.slice(0, Math.min(room, MAX_UNASKED_PAGES))) {
        const picture = await this.documents.picture(bytes, page, this.signal);
        images.push(await this.keep(picture, pageName(name, page)));
      }
    } catch (error) {
      // The text is still of use, and asking for the page gives the cause.
      if (!isProblem(error)) throw error;
    }
    return { images, unshown: pages.slice(images.length) };
  }

  /** What goes with a document's text: what that lacks, and with `withScans` its scanned pages. */
  async introduce(
    file: NamedBytes,
    { leftOut, pages, scannedPages = [] }: DocumentText,
    withScans: boolean,
  ): Promise<{ remarks: string[]; images: ImagePart[] }> {
    const { images, unshown } = await this.showScans(file, withScans ? scannedPages : []);
    const remarks = [
      pages ? `This is the text of a PDF of ${pluralize(pages, "page")}.` : "This is its text.",
      ...leftOut,
    ];
    if (images.length > 0) {
      remarks.push(`You are shown ${formatPages(scannedPages.slice(0, images.length))}.`);
    }
    if (pages) {
      const which = unshown.length > 0 ? `the scanned ${formatPages(unshown)}` : "any page";
      remarks.push(`To see ${which}, pass \`page\`.`);
    }
    return { remarks, images };
  }

  async keep({ bytes }: Pick<Picture, "bytes">, name: string): Promise<ImagePart> {
    const file = await this.snapshots.put(new Uint8Array(bytes), this.holder);
    const mediaType = required(rasterTypeOf(bytes), "a picture is a raster image");
    return { type: "image", file, name, mediaType };
  }
}

/** Such as "pages 2, 3, 7". */
export function formatPages(pages: number[]): string {
  return `${pages.length === 1 ? "page" : "pages"} ${formatShortList(pages.map(String))}`;
}

function pageName(name: string, page: number): string {
  return `${name}, page ${page}`;
}
