import type { ReactNode } from "react";
import { ThreadCount } from "@/components/comments/thread-count";
import { StatusIcon, StatusLabel } from "@/components/ui/status";
import { navigateInspector } from "@/lib/client/inspector/location";
import type { RowChoice } from "@/lib/client/rows/use-chosen-rows";
import type { LongestCells } from "@/lib/client/rows/use-longest-cells";
import type { ResultRow } from "@/lib/domain/rows";
import { CellText, columnWidthFor, type TableColumn } from "../table";

interface Layout {
  /** Of the input's columns, of which those at `inputs` are drawn. */
  names: string[];
  inputs: number[];
  fields: string[];
  longest: LongestCells;
  hasErrors: boolean;
  /** Its rows are chosen for having an error, which then matters most. */
  opensAtError: boolean;
  choice: RowChoice | undefined;
}

/** What a new column allows for, since most of its cells may be still to come. */
const LEAST_FIELD_CHARS = 12;
const ERROR_CHARS = 40;
/** The input is known already, so it leaves the room to what is new. */
const MAX_INPUT_PX = 220;

/** The row's number, the input, and past a line what the run adds. */
export function runColumns(layout: Layout): TableColumn<ResultRow>[] {
  const { names, inputs, fields, longest, hasErrors, opensAtError, choice } = layout;
  const input = (at: number): TableColumn<ResultRow> => ({
    id: `input ${at}`,
    name: names[at] ?? "",
    width: Math.min(MAX_INPUT_PX, widthOf(names[at], longest.cells[at])),
    className: "text-soft",
    draw: ({ cells }) => <CellText text={cells[at] ?? ""} />,
  });
  const field = (name: string, at: number): TableColumn<ResultRow> => ({
    id: `field ${at}`,
    name,
    width: widthOf(name, Math.max(LEAST_FIELD_CHARS, longest.values[at] ?? 0)),
    className: at === 0 ? "border-s" : "",
    startsInView: !opensAtError,
    draw: (row) => <OutputCell row={row} text={row.values?.[at] ?? ""} />,
  });
  const error: TableColumn<ResultRow> = {
    id: "error",
    name: "Error",
    width: columnWidthFor(ERROR_CHARS),
    startsInView: opensAtError,
    draw: (row) => (
      <OutputCell
        row={row}
        text={row.error ?? ""}
        className={row.status === "failed" ? "text-bad" : "text-muted"}
      />
    ),
  };
  const added = fields.map(field);
  const widest = Math.max(...added.map(({ width }) => width));
  return [
    {
      id: "row",
      name: "Row",
      width: choice ? 132 : 108,
      draw: (row) => <RowCell row={row} choice={choice} />,
    },
    ...inputs.map(input),
    ...added.map((column) => ({ ...column, fills: column.width === widest })),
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

/** Digits and capitals are wider than the average character, so it allows for two more. */
function widthOf(name = "", chars = 0): number {
  return columnWidthFor(Math.max(name.length, chars) + 2);
}

const openChild = (child: string): void => navigateInspector({ inspect: "tree", child });

function RowCell({ row, choice }: { row: ResultRow; choice: RowChoice | undefined }): ReactNode {
  const { number, childId, status } = row;
  if (childId === null)
    return (
      <span className={`font-normal text-muted ${choice ? "ps-12" : "ps-5.5"}`}>{number}</span>
    );
  const toggle = ({ chosen, setChosen }: RowChoice): void => {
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
      <ThreadCount sessionIds={[childId]} />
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
