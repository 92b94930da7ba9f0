import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

/** What will not work here as the recipe's file says. */
export function RecipeWarnings({ warnings }: { warnings: string[] }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <ul aria-label="Warnings" className="flex flex-col gap-1 text-xs text-soft">
      {warnings.map((warning, at) => (
        <li key={at} className="flex gap-1.5 wrap-anywhere">
          <TriangleAlert className="mt-px size-3.5 text-warn" />
          {warning}
        </li>
      ))}
    </ul>
  );
}
