import { type ComponentProps, type ReactNode, useId } from "react";

export const INPUT_CLASSES =
  "h-9 w-full rounded-lg border border-edge bg-raised px-3 shadow-card outline-offset-0 disabled:opacity-60";

export const TEXTAREA_CLASSES =
  "field-sizing-content max-h-[50dvh] min-h-28 w-full resize-none rounded-lg border border-edge bg-raised px-3 py-2 shadow-card outline-offset-0";

export function Field({
  label,
  hint,
  ...input
}: { label: string; hint?: string } & ComponentProps<"input">): ReactNode {
  const id = useId();
  return (
    <div className="flex flex-col gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <input id={id} aria-describedby={hint && `${id}-hint`} className={INPUT_CLASSES} {...input} />
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}
