import { BorderStyle, type ILevelsOptions, type IStylesOptions, LevelFormat } from "docx";

/** In twentieths of a point. */
export const INDENT = 420;
export const MAX_LIST_LEVEL = 8;
/** Between the margins of an A4 page, in twentieths of a point and in pixels. */
export const TEXT_WIDTH = { twips: 9_026, px: 600 };
export const MAX_IMAGE_HEIGHT_PX = 860;

export const RULE = { style: BorderStyle.SINGLE, size: 4, color: "D6D6D5" };
export const PANEL = { fill: "F6F6F4" };
const CODE_FONT = { font: "Consolas", size: 19 };

const heading = (size: number): NonNullable<IStylesOptions["default"]>["heading1"] => ({
  run: { size, bold: true, color: "1C1B1A" },
  paragraph: { spacing: { before: 300, after: 100 }, keepNext: true },
});

export const STYLES: IStylesOptions = {
  default: {
    document: { run: { font: "Calibri", size: 22 }, paragraph: { spacing: { after: 140 } } },
    heading1: heading(34),
    heading2: heading(28),
    heading3: heading(24),
    heading4: heading(22),
    heading5: heading(22),
    heading6: heading(22),
    listParagraph: { paragraph: { spacing: { after: 70 } } },
  },
  paragraphStyles: [
    { id: "Code", name: "Code", run: CODE_FONT, paragraph: { shading: PANEL } },
    { id: "Cell", name: "Table Text", paragraph: { spacing: { before: 50, after: 50 } } },
    {
      id: "Quote",
      name: "Quote",
      run: { color: "4B4A47" },
      paragraph: { border: { left: { ...RULE, size: 12, space: 8 } } },
    },
  ],
  characterStyles: [{ id: "InlineCode", name: "Inline Code", run: CODE_FONT }],
};

/** The levels of one list. Without a `start`, it has bullets. */
export function listLevels(start?: number): ILevelsOptions[] {
  return Array.from({ length: MAX_LIST_LEVEL + 1 }, (_, level) => ({
    level,
    start,
    format: start === undefined ? LevelFormat.BULLET : LevelFormat.DECIMAL,
    text: start === undefined ? "•" : `%${level + 1}.`,
    style: { paragraph: { indent: { left: INDENT * (level + 1), hanging: INDENT - 60 } } },
  }));
}
