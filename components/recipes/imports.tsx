import { type ReactNode, useState } from "react";
import { SaveError } from "@/components/resources/save-error";
import { importRecipe } from "@/lib/client/api/recipes";
import { useChange } from "@/lib/client/api/resource";
import { errorMessage, isProblem, Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";

interface Imports {
  /** For each file of the latest import, why it was refused, or null. */
  outcomes: Map<File, Error | null>;
  isPending: boolean;
  start: (files: File[]) => void;
  replace: (file: File, version: number) => void;
}

/** If one file is refused, the others are still imported. */
export function useImports(): Imports {
  const [outcomes, setOutcomes] = useState(new Map<File, Error | null>());
  const change = useChange(async ({ files, version }: { files: File[]; version?: number }) => {
    for (const file of files) {
      const refusal = await importRecipe(file.name, file, version).then(
        () => null,
        (error: unknown) =>
          new Problem(400, `${file.name} was not imported. ${errorMessage(error)}`, {
            currentVersion: isProblem(error) ? error.currentVersion : undefined,
          }),
      );
      setOutcomes((earlier) => new Map(earlier).set(file, refusal));
    }
  });
  return {
    outcomes,
    isPending: change.isPending,
    start(files) {
      setOutcomes(new Map());
      change.mutate({ files });
    },
    replace: (file, version) => change.mutate({ files: [file], version }),
  };
}

export function ImportResults({ outcomes, replace }: Imports): ReactNode {
  const imported = [...outcomes.values()].filter((error) => error === null).length;
  return (
    <div className="flex flex-col gap-2 not-has-[:not(:empty)]:hidden">
      <output className="font-medium empty:hidden">
        {imported > 0 && `Imported ${pluralize(imported, "recipe")}.`}
      </output>
      {[...outcomes].map(([file, error], at) => (
        <SaveError key={at} error={error} onReplace={(version) => replace(file, version)} />
      ))}
    </div>
  );
}
