import { type ReactNode, useId } from "react";

export interface Choice<Value> {
  value: Value;
  name: string;
  meaning?: string;
  disabled?: boolean;
}

interface RadioGroupProps<Value> {
  legend: string;
  /** For short names that need no explanation. */
  inRow?: boolean;
  choices: Choice<Value>[];
  chosen: Value | null;
  onChoose: (value: Value) => void;
}

export function RadioGroup<Value extends string>({
  legend,
  inRow,
  choices,
  chosen,
  onChoose,
}: RadioGroupProps<Value>): ReactNode {
  const group = useId();
  return (
    <fieldset className={inRow ? "flex min-w-0 flex-wrap *:gap-1.5" : "min-w-0"}>
      <legend className="px-2 py-1 text-xs font-medium text-muted">{legend}</legend>
      {choices.map(({ value, name, meaning, disabled }) => (
        <label
          key={value}
          className="flex cursor-pointer gap-2.5 rounded-lg px-2 py-1.5 hover:bg-wash has-disabled:pointer-events-none has-disabled:text-muted"
        >
          <input
            type="radio"
            name={group}
            disabled={disabled}
            checked={value === chosen}
            onChange={() => onChoose(value)}
            className="mt-0.75 size-3.5 shrink-0"
          />
          <span className="font-medium wrap-anywhere">
            {name}
            {meaning && <span className="block text-xs font-normal text-muted">{meaning}</span>}
          </span>
        </label>
      ))}
    </fieldset>
  );
}
