import { type ReactNode, useId } from "react";

interface Props {
  isTicked: boolean;
  onChange: (isTicked: boolean) => void;
}

export function CommentsTick({ isTicked, onChange }: Props): ReactNode {
  const meaning = useId();
  return (
    <div className="ms-17">
      <label className="flex items-center gap-2 font-medium touch:min-h-11">
        <input
          type="checkbox"
          aria-describedby={meaning}
          checked={isTicked}
          onChange={({ target }) => onChange(target.checked)}
          className="size-4 shrink-0"
        />
        Show comments
      </label>
      <p id={meaning} className="mt-1 text-xs text-muted">
        {isTicked
          ? "Visitors read the comments on the steps that they see, with their authors' names."
          : "Visitors see no comments, nor that there are any."}
      </p>
    </div>
  );
}
