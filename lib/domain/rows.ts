import type { JsonObject } from "@/lib/util/json";
import type { Effort, Status } from "./session";

export const MAP_ROWS_TOOL = "map_rows";

/** A run judges what its other rows will cost once so many have ended. */
export const ROWS_BEFORE_FORECAST = 5;
export const DESCRIBED_ROWS = 5;
/** A page of rows shortens longer cells, which the files hold whole. */
export const MAX_LISTED_CELL_CHARS = 1_000;

export type BudgetMeasure = "calls" | "tokens" | "usd";

/** At the rate of its rows so far, a run will use up its chat's budget. */
export interface BudgetForecast {
  /** What runs out first. */
  measure: BudgetMeasure;
  /** About how many more rows it covers. */
  rowsCovered: number;
}

/** What a workflow's card adds for a run over rows. Its `calls` are the rows that it is to run. */
export interface RowsCard {
  /** The input. A link that withholds arguments gets none of the three paths. */
  path?: string;
  /** Where the result is, once it has been written. */
  output?: string;
  /** The output that was asked for, if someone changed that file and so it was left alone. */
  keptOutput?: string;
  /** The rows of the sheet that are not empty. */
  total: number;
  overBudget?: BudgetForecast;
}

export interface SheetRow {
  /** As a spreadsheet numbers it, from 1. */
  number: number;
  /** One for each column. */
  cells: string[];
}

export interface SheetDescription {
  name: string;
  hidden: boolean;
  /** Why no run can use it, such as an ambiguous header. It then has no columns and no rows. */
  refusal: string | null;
  columns: string[];
  /** The rows under the header that are not empty. */
  total: number;
  firstRows: SheetRow[];
  /** What a run would pass over, such as a row of totals, in sentences. */
  notes: string[];
}

/** What the rows that have no result yet would use, at the rate of those that have ended. */
export interface RowsEstimate {
  /** How many rows it is reckoned from. */
  measuredRows: number;
  rows: number;
  calls: number;
  tokens: number;
  /** In US dollars. Null if the model's price is unknown. */
  usd: number | null;
  ms: number;
  /** It is more than the chat's budget has left. Confirming raises the budget. */
  exceedsBudget: boolean;
  /** It is more than the owner's daily cap or the team's monthly one has left, so it would pause. */
  exceedsCap: boolean;
}

/** What does not change with each row. The counts and the status are on the workflow's card. */
export interface RowsRunDetails {
  sheet?: string;
  task?: string;
  schema?: JsonObject;
  model?: string;
  /** A link gets none of the next three. */
  effort?: Effort;
  /** Absent if its children get their parent's. */
  tools?: string[];
  recipe?: string;
  /** The input's. Empty through a link that withholds arguments. */
  columns: string[];
  /** The new columns, before the one for errors. */
  fields: string[];
  /** Null until a row has ended, when none is left, and through a link. */
  estimate: RowsEstimate | null;
}

export interface ResultRow extends SheetRow {
  /** Null while it has not been started, and so has no status. */
  childId: string | null;
  status: Status | null;
  /** One for each field, as the output has them. Null without a result. */
  values: string[] | null;
  error: string | null;
}

export interface ResultRowPage {
  rows: ResultRow[];
  /** How many rows match, on all pages. */
  total: number;
}

export interface RowRetryOutcome {
  /** The numbers of the rows that were started again. */
  retried: number[];
  /** Those that are at work, or that have no child yet. */
  left: number[];
}
