import { type KeyboardEvent, type ReactNode, useId } from "react";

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
  /** Arrow keys then only move the focus, so that nothing is saved on the way to a choice. */
  savesAtOnce?: boolean;
  choices: Choice<Value>[];
  chosen: Value | null;
  onChoose: (value: Value) => void;
}

const ARROW_STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowLeft: -1,
  ArrowDown: 1,
  ArrowRight: 1,
};

/** Enter chooses, as Space does by itself. */
function moveOrChoose(event: KeyboardEvent<HTMLInputElement>): void {
  const radio = event.currentTarget;
  if (event.key === "Enter") return radio.click();
  const step = ARROW_STEPS[event.key];
  if (step === undefined) return;
  event.preventDefault();
  const radios = [...radio.closest("fieldset")!.querySelectorAll<HTMLElement>("input:enabled")];
  radios.at((radios.indexOf(radio) + step) % radios.length)?.focus();
}

export function RadioGroup<Value extends string>({
  legend,
  inRow,
  savesAtOnce,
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
            onKeyDown={savesAtOnce ? moveOrChoose : undefined}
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
