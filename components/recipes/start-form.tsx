import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { Form } from "@/components/ui/form";
import { Sheet } from "@/components/ui/popups/sheet";
import type { AnchorProps } from "@/components/ui/popups/use-popup";
import type { Recipe, ParameterValues } from "@/lib/domain/recipes";
import { RecipeDescription } from "./description";
import { ParameterField } from "./parameter-field";
import { RecipeWarnings } from "./warnings";

interface Props extends AnchorProps {
  recipe: Recipe;
  verb: string;
  onStart: (values: ParameterValues) => Promise<void>;
}

/** A recipe's parameters as a form. The server checks the values. */
export function StartForm({ recipe, verb, onStart, ...anchored }: Props): ReactNode {
  const { title, parameters, warnings } = recipe;
  const [values, setValues] = useState<ParameterValues>(() =>
    Object.fromEntries(
      parameters.map((one) => [one.key, one.default ?? (one.type === "boolean" ? "false" : "")]),
    ),
  );
  const start = useMutation({ mutationFn: () => onStart(values) });
  return (
    <Sheet {...anchored} label={title}>
      <Form className="flex flex-col gap-4 overflow-y-auto p-4" onSubmit={() => start.mutate()}>
        <p className="text-soft wrap-anywhere">
          <RecipeDescription recipe={recipe} values={values} />
        </p>
        <RecipeWarnings warnings={warnings} />
        {parameters.map((parameter) => (
          <ParameterField
            key={parameter.key}
            parameter={parameter}
            value={values[parameter.key] ?? ""}
            onChange={(value) => setValues((others) => ({ ...others, [parameter.key]: value }))}
          />
        ))}
        <ErrorMessage error={start.error} />
        <Button
          type="submit"
          variant="primary"
          className="self-end"
          disabled={start.isPending || start.isSuccess}
        >
          {verb}
        </Button>
      </Form>
    </Sheet>
  );
}
