import { useMutation } from "@tanstack/react-query";
import { type ChangeEvent, type ReactNode, useId } from "react";
import { ErrorMessage } from "@/components/ui/callout";
import { INPUT_CLASSES } from "@/components/ui/field";
import { decodeRecipeText, checkRecipeSize, type RecipeParameter } from "@/lib/domain/recipes";

interface Props {
  parameter: RecipeParameter;
  value: string;
  onChange: (value: string) => void;
}

export function ParameterField(props: Props): ReactNode {
  const { key, type, required, description } = props.parameter;
  const id = useId();
  const words = key.replace(/[_-]+/g, " ");
  return (
    <div className="flex flex-col gap-1.5">
      <label htmlFor={id} className="font-medium wrap-anywhere first-letter:uppercase">
        {words}
        {!required && <span className="font-normal text-muted"> (optional)</span>}
      </label>
      <Control {...props} id={id} />
      {type === "file" && <FilePick label={`Choose a file for ${words}`} onRead={props.onChange} />}
      <p id={`${id}-hint`} className="text-xs text-muted wrap-anywhere">
        {description}
      </p>
    </div>
  );
}

function Control({ id, parameter, value, onChange }: Props & { id: string }): ReactNode {
  const { type, required, options = [] } = parameter;
  const common = {
    id,
    required,
    value: type === "boolean" ? value.toLowerCase() : value,
    "aria-describedby": `${id}-hint`,
    className: INPUT_CLASSES,
    onChange: (event: ChangeEvent<{ value: string }>) => onChange(event.target.value),
  };
  if (type === "number" || type === "date") return <input {...common} type={type} step="any" />;
  if (type === "boolean") {
    return (
      <select {...common}>
        <option value="true">Yes</option>
        <option value="false">No</option>
      </select>
    );
  }
  if (type === "select") {
    return (
      <select {...common}>
        {!parameter.default && <option value="">Choose…</option>}
        {options.map((option, at) => (
          <option key={at} value={option}>
            {option}
          </option>
        ))}
      </select>
    );
  }
  const placeholder = {
    string: "",
    file: "Paste its text, or choose a file",
    object: "{ }",
    array: "[ ]",
  }[type];
  return (
    <textarea
      {...common}
      dir="auto"
      rows={1}
      placeholder={placeholder}
      className={`${INPUT_CLASSES} field-sizing-content h-auto! max-h-48 min-h-9 resize-none py-1.75`}
    />
  );
}

/** The browser reads the file, so the server is only ever given text. */
function FilePick({ label, onRead }: { label: string; onRead: (text: string) => void }): ReactNode {
  const read = useMutation({
    async mutationFn(file: File) {
      checkRecipeSize(file.size);
      onRead(decodeRecipeText(new Uint8Array(await file.arrayBuffer())));
    },
  });
  return (
    <>
      <input
        type="file"
        aria-label={label}
        className="text-xs text-muted file:me-2 file:h-7 file:rounded-md file:border file:border-edge file:bg-raised file:px-2 file:font-medium file:text-ink"
        onChange={({ target }) => target.files?.[0] && read.mutate(target.files[0])}
      />
      <ErrorMessage error={read.error} />
    </>
  );
}
