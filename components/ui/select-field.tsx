import { type ComponentProps, type ReactNode, useId } from "react";
import { INPUT_CLASSES } from "./field";

interface SelectProps<Value> extends Omit<ComponentProps<"select">, "value" | "onChange"> {
  /** Each value with its name. */
  options: (readonly [value: string, name: string])[];
  value: Value;
  onChange: (value: Value) => void;
}

export function Select<Value extends string>({
  options,
  onChange,
  ...select
}: SelectProps<Value>): ReactNode {
  return (
    <select {...select} onChange={(event) => onChange(event.target.value as Value)}>
      {options.map(([value, name], at) => (
        <option key={at} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
}

interface FieldProps<Value extends string> extends Pick<SelectProps<Value>, "value" | "onChange"> {
  label: string;
  options: Record<Value, string>;
}

export function SelectField<Value extends string>(props: FieldProps<Value>): ReactNode {
  const { label, options, ...select } = props;
  const id = useId();
  return (
    <div className="flex flex-col gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <Select id={id} className={INPUT_CLASSES} options={Object.entries(options)} {...select} />
    </div>
  );
}
