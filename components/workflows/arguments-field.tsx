import type { ReactNode } from "react";
import { INPUT_CLASSES } from "@/components/ui/field";
import { parseJson, type Json } from "@/lib/util/json";

export function ArgumentsField({ args }: { args: Json | undefined }): ReactNode {
  return (
    <label className="flex flex-col gap-1.5 font-medium">
      Arguments, as JSON
      <textarea
        name="args"
        rows={6}
        spellCheck={false}
        defaultValue={JSON.stringify(args ?? {}, null, 2)}
        className={`${INPUT_CLASSES} h-auto py-2 font-mono text-xs/5 font-normal`}
      />
    </label>
  );
}

export function parseArguments(text: string): Json {
  const args = parseJson(text.trim() || "{}");
  if (args === undefined) throw new Error("The arguments are not valid JSON.");
  return args;
}
