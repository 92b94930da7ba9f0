import type { ReactNode } from "react";
import type { Recipe, ParameterValues } from "@/lib/domain/recipes";

const EXPRESSION = /\{\{-?\s*([\w.]*)[^{}]*\}\}/;
const STATEMENT = /\{[%#][^{}]*\}/g;

/** A description is a template. A parameter shows its value so far, or its name as a blank to fill. */
export function RecipeDescription({
  recipe,
  values,
}: {
  recipe: Recipe;
  values?: ParameterValues;
}): ReactNode {
  const pieces = recipe.description.replace(STATEMENT, "").split(EXPRESSION);
  return pieces.map((piece, at) => {
    if (at % 2 === 0) return piece;
    const value = values?.[piece] || recipe.parameters.find(({ key }) => key === piece)?.default;
    return (
      <var key={at} className="rounded bg-wash px-1 not-italic">
        {value || piece.replaceAll("_", " ")}
      </var>
    );
  });
}
