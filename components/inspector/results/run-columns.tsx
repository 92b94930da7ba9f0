import type { ReactNode } from "react";
import { ThreadCount } from "@/components/comments/thread-count";
import { StatusIcon, StatusLabel } from "@/components/ui/status";
import { navigateInspector } from "@/lib/client/inspector/location";
import type { ResultRow } from "@/lib/domain/rows";
import { CellText, columnWidthFor, type TableColumn } from "../table";

/** The id of each chosen row's child, by the row's number. */
export type ChosenRows = ReadonlyMap<number, string>;

interface Choice {
  chosen: ChosenRows;
  setChosen: (chosen: ChosenRows) => void;
}

interface Layout {
  /** Of the input's columns, of which those at `inputs` are drawn. */
  names: string[];
  inputs: number[];
  fields: string[];
  /** The rows that set the widths. */
  sample: ResultRow[];
  hasErrors: boolean;
  choice: Choice | undefined;
}

/** What a new column allows for, since most of its cells may be still to come. */
const LEAST_FIELD_CHARS = 12;
const ERROR_CHARS = 40;

/** The row's number, the input, and past a line what the run adds. */
export function runColumns(layout: Layout): TableColumn<ResultRow>[] {
  const { names, inputs, fields, sample, hasErrors, choice } = layout;
  const widthOf = (name: string, textOf: (row: ResultRow) => string, least = 0): number =>
    columnWidthFor(Math.max(least, name.length + 1, ...sample.map((row) => textOf(row).length)));
  const input = (at: number): TableColumn<ResultRow> => {
    const [name, textOf] = [names[at] ?? "", ({ cells }: ResultRow): string => cells[at] ?? ""];
    const draw = (row: ResultRow): ReactNode => <CellText text={textOf(row)} />;
    return { id: `input ${at}`, name, width: widthOf(name, textOf), className: "text-soft", draw };
  };
  const field = (name: string, at: number): TableColumn<ResultRow> => {
    const textOf = ({ values }: ResultRow): string => values?.[at] ?? "";
    return {
      id: `field ${at}`,
      name,
      width: widthOf(name, textOf, LEAST_FIELD_CHARS),
      className: at === 0 ? "border-s" : "",
      draw: (row) => <OutputCell row={row} text={textOf(row)} />,
    };
  };
  const error: TableColumn<ResultRow> = {
    id: "error",
    name: "Error",
    width: columnWidthFor(ERROR_CHARS),
    draw: (row) => (
      <OutputCell
        row={row}
        text={row.error ?? ""}
        className={row.status === "failed" ? "text-bad" : "text-muted"}
      />
    ),
  };
  return [
    {
      id: "row",
      name: "Row",
      width: choice ? 132 : 108,
      draw: (row) => <RowCell row={row} choice={choice} />,
    },
    ...inputs.map(input),
    ...fields.map(field),
    {
      id: "status",
      name: "Status",
      width: 116,
      draw: ({ status }) =>
        status ? <StatusLabel status={status} /> : <span className="text-muted">Not started</span>,
    },
    ...(hasErrors ? [error] : []),
  ];
}

const openChild = (child: string): void => navigateInspector({ inspect: "tree", child });

function RowCell({ row, choice }: { row: ResultRow; choice: Choice | undefined }): ReactNode {
  const { number, childId, status } = row;
  if (childId === null)
    return (
      <span className={`font-normal text-muted ${choice ? "ps-12" : "ps-5.5"}`}>{number}</span>
    );
  const toggle = ({ chosen, setChosen }: Choice): void => {
    const next = new Map(chosen);
    if (!next.delete(number)) next.set(number, childId);
    setChosen(next);
  };
  return (
    <div className="flex items-center">
      {choice && (
        <label className="-ms-3 flex h-6 w-9.5 shrink-0 items-center ps-3 touch:h-11">
          <input
            type="checkbox"
            aria-label={`Choose row ${number}`}
            checked={choice.chosen.has(number)}
            onChange={() => toggle(choice)}
            className="size-4"
          />
        </label>
      )}
      <button
        type="button"
        aria-label={`Open row ${number}`}
        onClick={() => openChild(childId)}
        className="flex h-6 shrink-0 items-center gap-2 rounded pe-1.5 font-medium hover:underline"
      >
        {status && <StatusIcon status={status} className="size-3.5" />}
        {number}
      </button>
      <ThreadCount sessionId={childId} />
    </div>
  );
}

interface OutputProps {
  row: ResultRow;
  text: string;
  className?: string;
}

/** Leads to the child that wrote it. The keyboard gets there by the row's number. */
function OutputCell({ row: { childId }, text, className = "" }: OutputProps): ReactNode {
  if (childId === null || text === "") return null;
  return (
    <button
      type="button"
      tabIndex={-1}
      onClick={() => openChild(childId)}
      className={`block h-6 w-full truncate text-start hover:underline ${className}`}
    >
      <CellText text={text} />
    </button>
  );
}
