import { Popover } from "@base-ui/react/popover";
import { ChevronDown, type LucideIcon } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Button } from "@/components/ui/button";
import { POPUP } from "@/components/ui/surfaces";

interface ChipProps {
  icon: LucideIcon;
  /** What is being chosen. */
  name: string;
  /** What is chosen now. */
  value: string;
  children: ReactNode;
}

/** A setting in the composer's lower row. */
export function Chip({ icon: Icon, name, value, children }: ChipProps): ReactNode {
  return (
    <Popover.Root>
      <div className="flex min-w-0">
        <Popover.Trigger
          aria-label={`${name}: ${value}`}
          render={<Button variant="ghost" size="small" className="max-w-full" />}
        >
          <Icon />
          <span className="truncate">{value}</span>
          <ChevronDown className="-ms-0.5 opacity-60 max-sm:hidden" />
        </Popover.Trigger>
      </div>
      <Popover.Portal>
        <Popover.Positioner side="top" align="start" sideOffset={6} collisionPadding={12}>
          <Popover.Popup
            aria-label={name}
            className={`flex max-h-(--available-height) w-88 max-w-(--available-width) flex-col gap-2 overflow-y-auto p-2 ${POPUP}`}
          >
            {children}
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}

export interface Choice<Value> {
  value: Value;
  name: string;
  meaning?: string;
}

interface ChoicesProps<Value> {
  legend: string;
  choices: Choice<Value>[];
  chosen: Value | null;
  onChoose: (value: Value) => void;
}

export function Choices<Value extends string>({
  legend,
  choices,
  chosen,
  onChoose,
}: ChoicesProps<Value>): ReactNode {
  const group = useId();
  return (
    <fieldset className="min-w-0">
      <legend className="px-2 py-1 text-xs font-medium text-muted">{legend}</legend>
      {choices.map(({ value, name, meaning }) => (
        <label
          key={value}
          className="flex cursor-pointer gap-2.5 rounded-lg px-2 py-1.5 hover:bg-wash"
        >
          <input
            type="radio"
            name={group}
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
