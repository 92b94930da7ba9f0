import { CFB } from "@e965/xlsx";
import { pluralize } from "@/lib/util/text";

/** A file in a workbook's zip, or a stream in its older container. */
interface Part {
  path: string;
  entry: { content: Uint8Array };
}

interface Container {
  FullPaths: string[];
  FileIndex: Part["entry"][];
}

/** The library exports this without types. */
const containers = CFB as {
  read(bytes: Uint8Array, options: { type: "array" }): Container;
  write(container: Container, options: { type: "array"; fileType: "zip" }): Uint8Array;
  utils: { cfb_add(container: Container, path: string, content: Uint8Array): void };
};

const UNREAD = {
  chart: /charts\/chart\d+\.xml$|Object \d+\/content\.xml$/,
  picture: /(?:media|Pictures)\/[^/]+$/,
  "embedded file": /embeddings\/[^/]+$/,
};
const MACROS = /vbaProject\.bin$|_VBA_PROJECT_CUR|\/Basic\/./;
const HOLDS_TEXT = /\/(?:sharedStrings|worksheets\/[^/]+)\.xml$/;
const [SLASH = 0, C, TAG_END] = new TextEncoder().encode("/c>");
const STRUCK = /<strike(?: val="(?:1|true)")?\s*\/>/;
const RAISED = /<vertAlign val="superscript"/;
const PLAIN_BEFORE_RUN = /(?<=<(?:si|is)>\s*)<t[ >][^<]*<\/t>(?=\s*<r>)/g;

/** What the library does not tell of a workbook, or reads wrongly, is found among its parts. */
export class WorkbookParts {
  private readonly container: Container;
  private readonly parts: Part[];

  constructor(private readonly bytes: Uint8Array) {
    this.container = containers.read(bytes, { type: "array" });
    this.parts = this.container.FileIndex.map((entry, at) => {
      return { path: this.container.FullPaths[at] ?? "", entry };
    });
  }

  /** Counted before the library spends time and memory on them. Only an XLSX's can be. */
  countCells(): number {
    let count = 0;
    for (const { entry } of this.at(/\/worksheets\/[^/]+\.xml$/)) {
      const bytes = entry.content;
      for (let at = bytes.indexOf(SLASH); at >= 0; at = bytes.indexOf(SLASH, at + 1)) {
        if (bytes[at + 1] === C && bytes[at + 2] === TAG_END) count++;
      }
    }
    return count;
  }

  /** A sentence about all that is not cells, if there is any. */
  leftOut(): string[] {
    const counts = Object.entries(UNREAD).map(
      ([what, path]) => [what, this.at(path).length] as const,
    );
    const drawings = this.at(/drawings\/drawing\d+\.xml$/).map(textOf);
    const boxes = drawings.join().split("</xdr:txBody>").slice(0, -1);
    const worded = boxes.filter((box) => box.includes("<a:t>")).length;
    const found = [...counts, ["shape with text", worded] as const]
      .filter(([, count]) => count > 0)
      .map(([what, count]) => pluralize(count, what, what.replace(/(?= with)|$/, "s")));
    if (this.at(MACROS).length > 0) found.push("macros");
    return found.length > 0 ? [`Left out: ${found.join(", ")}.`] : [];
  }

  /**
   * The workbook with its cells' formatted text spelt out. Unmarked, a struck-out 30 before a 60
   * reads 3060, and 10⁶ reads 106. The library also drops the runs that follow plain text.
   */
  withMarkedText(): Uint8Array {
    let isChanged = false;
    for (const part of this.at(HOLDS_TEXT)) {
      const xml = textOf(part);
      if (!xml.includes("<r>")) continue;
      const marked = xml.replace(PLAIN_BEFORE_RUN, "<r>$&</r>").replace(/<r>.*?<\/r>/gs, markRun);
      if (marked === xml) continue;
      containers.utils.cfb_add(this.container, part.path, new TextEncoder().encode(marked));
      isChanged = true;
    }
    return isChanged
      ? containers.write(this.container, { type: "array", fileType: "zip" })
      : this.bytes;
  }

  /** The addresses, such as `B7`, of the cells of an XLSX sheet that are struck out whole. */
  struckCells(sheetIndex: number): string[] {
    const styles = this.textAt(/\/xl\/styles\.xml$/);
    const fonts =
      /<fonts[ >].*?<\/fonts>/s
        .exec(styles)?.[0]
        .split(/<font[ />]/)
        .slice(1) ?? [];
    if (!fonts.some((font) => STRUCK.test(font))) return [];
    const formats = /<cellXfs[ >].*?<\/cellXfs>/s.exec(styles)?.[0].match(/<xf [^>]*>/g) ?? [];
    const isStruck = formats.map((tag) =>
      STRUCK.test(fonts[Number(attribute(tag, "fontId"))] ?? ""),
    );
    const cells = this.sheetXml(sheetIndex).match(/<c [^>]*>/g) ?? [];
    return cells
      .filter((tag) => isStruck[Number(attribute(tag, "s") ?? 0)])
      .flatMap((tag) => attribute(tag, "r") ?? []);
  }

  private sheetXml(index: number): string {
    const sheet = this.textAt(/\/xl\/workbook\.xml$/).match(/<sheet [^>]*>/g)?.[index];
    const links = this.textAt(/\/workbook\.xml\.rels$/).match(/<Relationship [^>]*>/g);
    const link = links?.find((tag) => attribute(tag, "Id") === attribute(sheet, "r:id"));
    const target = attribute(link, "Target");
    const part = this.parts.find(({ path }) => target && path.endsWith(target));
    return part ? textOf(part) : "";
  }

  private at(path: RegExp): Part[] {
    return this.parts.filter((part) => path.test(part.path));
  }

  private textAt(path: RegExp): string {
    return this.at(path).map(textOf).join("");
  }
}

function textOf({ entry }: Part): string {
  return new TextDecoder().decode(Uint8Array.from(entry.content));
}

function attribute(tag: string | undefined, name: string): string | undefined {
  return tag?.split(` ${name}="`)[1]?.split('"')[0];
}

function markRun(run: string): string {
  const [before, after] = STRUCK.test(run) ? ["~~", "~~"] : RAISED.test(run) ? ["^(", ")"] : [];
  return before ? run.replace(/(<t(?: [^>]*)?>)([^<]+)/, `$1${before}$2${after}`) : run;
}
