import { z } from "zod";
import { MAX_PATH_CHARS } from "./files";
import { jsonObject } from "./input-fields";
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE, MAX_TITLE_CHARS } from "./limits";
import { delegateArguments, messageText, nonBlankText } from "./requests";

const path = nonBlankText(MAX_PATH_CHARS);

/** The descriptions are what a model reads in the `map_rows` tool. */
export const newRowsRun = z.strictObject({
  path: path.describe("A CSV, TSV, XLSX or JSON Lines file in the workspace."),
  task: messageText.describe("Each child's whole brief. {{Column name}} is replaced by its cell."),
  schema: jsonObject("must be a JSON Schema object").describe(
    'JSON Schema of a result, with "type": "object". Its properties are the new columns.',
  ),
  output: path.describe("The .csv or .xlsx file to write."),
  sheet: nonBlankText(MAX_TITLE_CHARS).optional().describe("Which sheet of a workbook."),
  limit: z.int().min(1).optional().describe("Run only so many of the first rows."),
  ...delegateArguments.pick({ model: true, effort: true, tools: true, recipe: true }).shape,
});
export type NewRowsRun = z.infer<typeof newRowsRun>;

export const sheetQuery = z.object({ path });

export const resultRowQuery = z.object({
  offset: z.coerce.number().int().min(0).default(0),
  limit: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).default(DEFAULT_PAGE_SIZE),
  status: z.enum(["completed", "failed", "cancelled"]).optional(),
  q: z.string().max(200).optional().describe("Words that a row's cells must all hold."),
});
export type ResultRowQuery = z.infer<typeof resultRowQuery>;

export const rowRetryRequest = z.strictObject({
  rows: z
    .array(z.int().min(1))
    .optional()
    .describe("The numbers of the rows. Without it, all that failed."),
});

export const rowsConfirmation = z.strictObject({
  limit: z.int().min(1).optional().describe("Go on only to so many of the first rows."),
});
