import { type ReactNode, useId } from "react";
import type { Choice } from "./radio-group";

interface Props<Value> {
  legend: string;
  choices: Choice<Value>[];
  chosen: Value;
  onChoose: (value: Value) => void;
}

/** A few alternatives side by side, with what the chosen one means below them. */
export function SegmentedControl<Value extends string>({
  legend,
  choices,
  chosen,
  onChoose,
}: Props<Value>): ReactNode {
  const group = useId();
  const meaning = choices.find(({ value }) => value === chosen)?.meaning;
  return (
    <fieldset aria-describedby={meaning && group} className="min-w-0">
      <legend className="sr-only">{legend}</legend>
      <div className="flex items-center gap-3">
        <span aria-hidden className="w-14 shrink-0 font-medium">
          {legend}
        </span>
        <div className="flex flex-1 gap-0.5 rounded-lg bg-panel p-0.5 inset-ring inset-ring-line">
          {choices.map(({ value, name, disabled }) => (
            <label
              key={value}
              className="relative flex h-7 flex-auto items-center justify-center rounded-md text-xs font-medium whitespace-nowrap text-soft outline-accent has-checked:bg-raised has-checked:text-ink has-checked:ring-1 has-checked:ring-edge has-focus-visible:outline-2 has-disabled:opacity-45 touch:h-11"
            >
              <input
                type="radio"
                name={group}
                checked={value === chosen}
                disabled={disabled}
                onChange={() => onChoose(value)}
                className="absolute inset-0 size-full opacity-0 enabled:cursor-pointer"
              />
              {name}
            </label>
          ))}
        </div>
      </div>
      {meaning && (
        <p id={group} className="ms-17 mt-1 text-xs text-muted">
          {meaning}
        </p>
      )}
    </fieldset>
  );
}
