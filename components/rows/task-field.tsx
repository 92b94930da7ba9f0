import { type ReactNode, useId, useRef } from "react";
import { Button } from "@/components/ui/button";
import { VerbatimText } from "@/components/ui/disclosure";
import { TEXTAREA_CLASSES } from "@/components/ui/field";
import { humanizeValidationError } from "@/lib/client/api/validation-error";
import { compileTask, placeholderOf } from "@/lib/domain/row-task";
import type { SheetRow } from "@/lib/domain/rows";
import { errorMessage } from "@/lib/util/problem";

interface Props {
  task: string;
  columns: string[];
  /** The row whose task is shown. */
  row: SheetRow;
  onChange: (task: string) => void;
}

/** The task, the columns that it can name, and what one row's child would be told. */
export function TaskField({ task, columns, row, onChange }: Props): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const hintId = useId();
  const insert = (column: string): void => {
    const area = field.current;
    if (!area) return;
    area.setRangeText(placeholderOf(column), area.selectionStart, area.selectionEnd, "end");
    area.focus();
    onChange(area.value);
  };
  return (
    <>
      <textarea
        ref={field}
        aria-label="Task"
        aria-describedby={hintId}
        dir="auto"
        required
        placeholder={`What should be done for each row? Write ${placeholderOf(columns[0] ?? "")} where its cell belongs.`}
        value={task}
        onChange={({ target }) => onChange(target.value)}
        className={TEXTAREA_CLASSES}
      />
      <div className="-m-1 flex max-h-40 flex-wrap items-center gap-1.5 overflow-y-auto p-1">
        <span id={hintId} className="max-sm:basis-full text-xs text-muted">
          A row’s agent sees only the cells that you insert:
        </span>
        {columns.map((column, at) => (
          <Button
            key={at}
            size="small"
            aria-label={`Insert ${column}`}
            className="max-w-56"
            onClick={() => insert(column)}
          >
            <bdi className="truncate">{column}</bdi>
          </Button>
        ))}
      </div>
      {task.trim() !== "" && <Preview task={task} columns={columns} row={row} />}
    </>
  );
}

function Preview({ task, columns, row }: Omit<Props, "onChange">): ReactNode {
  let text: string;
  try {
    text = compileTask(task, columns)(row.cells);
  } catch (error) {
    const why = humanizeValidationError(errorMessage(error));
    // A task that names no column yet is only unfinished.
    return (
      <p className={`text-xs wrap-anywhere ${task.includes("}}") ? "text-warn" : "text-muted"}`}>
        {why}
      </p>
    );
  }
  return <VerbatimText caption={`The task of row ${row.number}`} text={text} />;
}
