import { type ReactNode, useId } from "react";
import { INPUT_CLASSES } from "./field";

interface Props<Value extends string> {
  label: string;
  /** Each value with its name. */
  options: Record<Value, string>;
  value: Value;
  onChange: (value: Value) => void;
}

export function SelectField<Value extends string>({
  label,
  options,
  value,
  onChange,
}: Props<Value>): ReactNode {
  const id = useId();
  return (
    <div className="flex flex-col gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <select
        id={id}
        className={INPUT_CLASSES}
        value={value}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {Object.entries<string>(options).map(([option, name]) => (
          <option key={option} value={option}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}
