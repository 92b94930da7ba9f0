import { type ReactNode, useId } from "react";
import { ErrorMessage } from "@/components/ui/callout";
import { INPUT_CLASSES } from "@/components/ui/field";
import { KEYBOARD_SCROLL_PROPS } from "@/components/ui/keyboard";
import { Select } from "@/components/ui/select-field";
import type { SheetDescription } from "@/lib/domain/rows";
import { pluralize } from "@/lib/util/text";

const SHOWN_ROWS = 3;
const CELL_CLASSES = "h-8 max-w-56 truncate px-3 text-start";

interface Props {
  sheets: SheetDescription[];
  sheet: SheetDescription;
  onChoose: (name: string) => void;
}

/** The top of a sheet as a run would read it, or why no run can. */
export function SheetPreview({ sheets, sheet, onChoose }: Props): ReactNode {
  const { columns, firstRows, total, notes } = sheet;
  const id = useId();
  const refusal =
    sheet.refusal ?? (total === 0 ? "This sheet has no rows under its header." : null);
  return (
    <div className="flex flex-col gap-2">
      {sheets.length > 1 && (
        <label htmlFor={id} className="flex items-center gap-3">
          <span className="shrink-0 font-medium">Which of its {sheets.length} sheets?</span>
          <Select
            id={id}
            options={sheets.map(({ name, hidden }) => [name, hidden ? `${name} (hidden)` : name])}
            value={sheet.name}
            onChange={onChoose}
            className={`min-w-0 ${INPUT_CLASSES}`}
          />
        </label>
      )}
      {refusal ? (
        <ErrorMessage error={new Error(refusal)} />
      ) : (
        <>
          <section
            aria-label="The first rows"
            {...KEYBOARD_SCROLL_PROPS}
            className="overflow-x-auto rounded-lg border"
          >
            <table className="w-full text-xs tabular-nums">
              <thead className="bg-panel text-muted">
                <tr>
                  {columns.map((name, at) => (
                    <th key={at} scope="col" className={`font-medium ${CELL_CLASSES}`}>
                      <bdi>{name}</bdi>
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {firstRows.slice(0, SHOWN_ROWS).map(({ number, cells }) => (
                  <tr key={number} className="border-t">
                    {cells.map((cell, at) => (
                      <td key={at} className={CELL_CLASSES}>
                        <bdi>{cell}</bdi>
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </section>
          <p className="text-xs text-muted">
            {pluralize(total, "row")} and {pluralize(columns.length, "column")}. {notes.join(" ")}
          </p>
        </>
      )}
    </div>
  );
}
