import { writtenNumber } from "@/lib/tables/numbers";
import { parseAs, spellingOf, type Conventions, type Spelling } from "@/lib/tables/spelling";
import type { CellValue } from "@/lib/tables/workbook";
import { literal } from "./database";
import { scaleOf, sqlTypeOf } from "./file-table";

const MAX_REMEMBERED = 20_000;
const ISO_DATE = String.raw`\d{4}-\d\d-\d\d`;

/** Values of one shape have the same marks, unit and number of decimals. */
const shapeOf = (text: string): string => text.replace(/\d/g, "0");

/**
 * A column of a large CSV file, whose type is judged from some of its values. Every other value is
 * checked as it is read. One that is unlike them all stops the query, and the column is judged again.
 */
export class CsvColumn {
  /** The values that it is judged from. */
  readonly texts: string[] = [];
  spelling: Spelling = { type: "text" };
  hasMisfit = false;
  private type = "VARCHAR";
  private scale = 0;
  private shapes = new Set<string>();
  private readonly converted = new Map<string, string | null>();

  /** `field` is its name among the file's columns of plain text. */
  constructor(
    readonly name: string,
    readonly field: string,
  ) {}

  judge(conventions: Conventions): void {
    const { texts } = this;
    const spelling = spellingOf(texts, conventions);
    this.spelling = spelling;
    const values = spelling.type === "number" ? texts.map((text) => parseAs(spelling, text)) : [];
    this.type = sqlTypeOf(spelling.type, values);
    this.scale = scaleOf(values.filter((value) => typeof value === "number"));
    this.shapes = new Set(spelling.type === "text" ? [] : texts.map(shapeOf));
    this.converted.clear();
    this.hasMisfit = false;
  }

  /** Whether later values may settle what the first ones leave open, with none of them a misfit. */
  get needsMoreValues(): boolean {
    const { spelling, texts } = this;
    if ("order" in spelling) return spelling.order !== "ymd";
    if (spelling.type !== "text") return false;
    return (
      "doubt" in spelling || texts.every((text) => parseAs({ type: "boolean" }, text) === null)
    );
  }

  /** The typed value. `convert` is SQL that passes the field to the method of that name. */
  expression(convert: string): string {
    const { field, type, spelling, scale } = this;
    if (spelling.type === "text") {
      return `CASE WHEN prefix(${field}, ' ') OR suffix(${field}, ' ') THEN nullif(trim(${field}), '') ELSE ${field} END`;
    }
    const plain = this.plainForm();
    const quick = plain && `WHEN ${plain.test} THEN ${plain.value}::${type}`;
    const checked = `CASE ${quick ?? ""} WHEN ${field} IS NOT NULL THEN ${convert}::${type} END`;
    const isBare = spelling.type === "number" && spelling.decimal === "." && !spelling.unit;
    if (!isBare || !type.startsWith("DECIMAL")) return checked;
    // A cast rounds no amount whose point is this near its end. That is quicker to see than a pattern.
    const isExact = `instr(${field}, '.') >= strlen(${field}) - ${scale}`;
    return `coalesce(CASE WHEN ${isExact} THEN try_cast(${field} AS ${type}) END, ${checked})`;
  }

  /** Finds values of every shape that SQL does not read by itself. */
  surveyOf(source: string): string {
    const { field } = this;
    const odd = `${field} IS NOT NULL AND NOT (${this.plainForm()?.test ?? "false"})`;
    const shape = `translate(${field}, '123456789', '000000000')`;
    return `SELECT min(${field}), max(${field}) ${source} WHERE ${odd} GROUP BY ${shape} LIMIT ${MAX_REMEMBERED}`;
  }

  /** The value as SQL spells it. Undefined for a misfit. */
  convert(text: string): string | null | undefined {
    const known = this.converted.get(text);
    if (known !== undefined) return known;
    const value = parseAs(this.spelling, text);
    if (value === undefined || !this.fits(text, value)) {
      this.texts.push(text);
      this.hasMisfit = true;
      return undefined;
    }
    const spelt = value === null ? null : String(value);
    if (this.converted.size < MAX_REMEMBERED) this.converted.set(text, spelt);
    return spelt;
  }

  private fits(text: string, value: CellValue): boolean {
    if (!this.shapes.has(shapeOf(text))) return false;
    return typeof value !== "number" || this.type === "DOUBLE" || scaleOf([value]) <= this.scale;
  }

  /** The values that need no second look. Nearly all of most files are such, and SQL is far faster. */
  private plainForm(): { test: string; value: string } | undefined {
    const { spelling, field } = this;
    const matches = (pattern: string): string => `regexp_full_match(${field}, ${literal(pattern)})`;
    if ("order" in spelling) {
      const time = spelling.type === "date" ? "" : String.raw`[ T][0-2]\d:\d\d:\d\d(?:\.\d+)?Z?`;
      const test = `${matches(ISO_DATE + time)} AND try_cast(${field} AS ${this.type}) IS NOT NULL`;
      return { test, value: field };
    }
    if (spelling.type !== "number" || spelling.unit === "%") return undefined;
    const { decimal } = spelling;
    const group = decimal === "." ? "," : ".";
    const isGrouped = this.texts.some((text) => writtenNumber(text.trim())?.digits.includes(group));
    const grouped = isGrouped ? String.raw`|[1-9]\d{0,2}(?:[${group}]\d{3}){1,2}` : "";
    const scale = this.type === "DOUBLE" ? "" : this.scale;
    const fraction = scale === 0 ? "" : String.raw`(?:[${decimal}]\d{1,${scale}})?`;
    const ungrouped = isGrouped ? `replace(${field}, '${group}', '')` : field;
    return {
      test: matches(String.raw`-?(?:0|[1-9]\d{0,11}${grouped})${fraction}`),
      value: decimal === "," ? `replace(${ungrouped}, ',', '.')` : ungrouped,
    };
  }
}
