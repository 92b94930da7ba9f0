import { Plus, X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { flushSync } from "react-dom";
import { Button, IconButton } from "@/components/ui/button";
import { INPUT_CLASSES } from "@/components/ui/field";
import { Select } from "@/components/ui/select-field";
import { BLANK_COLUMN, COLUMN_TYPES, type NewColumn } from "@/lib/client/rows/draft";

const EARLIER_TYPES = { earlier: "As before", ...COLUMN_TYPES };

interface Props {
  columns: NewColumn[];
  onChange: (columns: NewColumn[]) => void;
}

/** The name and type of each column that a run adds. */
export function ColumnFields({ columns, onChange }: Props): ReactNode {
  const lastName = useRef<HTMLInputElement>(null);
  const changeList = (list: NewColumn[]): void => {
    flushSync(() => onChange(list));
    lastName.current?.focus();
  };
  return (
    <>
      {columns.map((column, at) => {
        const change = (changes: Partial<NewColumn>): void =>
          onChange(columns.with(at, { ...column, ...changes }));
        const which = `new column ${at + 1}`;
        return (
          <div key={at} className="grid grid-cols-[1fr_8rem_auto] items-center gap-2">
            <input
              ref={at === columns.length - 1 ? lastName : undefined}
              aria-label={`Name of ${which}`}
              placeholder="Name, such as country"
              required
              autoComplete="off"
              value={column.name}
              onChange={({ target }) => change({ name: target.value })}
              className={INPUT_CLASSES}
            />
            <Select
              aria-label={`Type of ${which}`}
              options={Object.entries(
                column.definition === undefined ? COLUMN_TYPES : EARLIER_TYPES,
              )}
              value={column.type}
              onChange={(type) => change({ type })}
              className={INPUT_CLASSES}
            />
            <IconButton
              icon={X}
              label={`Remove ${which}`}
              disabled={columns.length === 1}
              onClick={() => changeList(columns.toSpliced(at, 1))}
            />
            {column.type === "earlier" && (
              <p className="col-span-2 line-clamp-3 font-mono text-xs text-muted wrap-anywhere">
                {JSON.stringify(column.definition)}
              </p>
            )}
            {column.type === "choice" && (
              <input
                aria-label={`Choices of ${which}`}
                placeholder="The choices, such as small, medium, large"
                required
                autoComplete="off"
                value={column.choices}
                onChange={({ target }) => change({ choices: target.value })}
                className={`col-span-2 ${INPUT_CLASSES}`}
              />
            )}
          </div>
        );
      })}
      <Button
        size="small"
        className="self-start"
        onClick={() => changeList([...columns, BLANK_COLUMN])}
      >
        <Plus />
        Add a column
      </Button>
    </>
  );
}
