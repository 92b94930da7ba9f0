import { type ReactNode, useRef } from "react";
import { Button } from "@/components/ui/button";
import { type FieldReader, fieldsOf, Form } from "@/components/ui/form";
import { useChange } from "@/lib/client/api/resource";
import { NO_VERSION } from "@/lib/domain/resource";
import { SaveError } from "./save-error";

export interface ResourceFormProps {
  title?: string;
  verb?: string;
  /** Of what the person began to edit. Undefined for something new. */
  version: number | undefined;
  /** Sends the fields, with the version that the server is to expect. */
  send: (version: number, field: FieldReader) => Promise<unknown>;
  onSaved: () => void;
  onCancel?: () => void;
  onChange?: () => void;
  /** Follows the button that saves. */
  actions?: ReactNode;
  children: ReactNode;
}

/** Saves a team resource. If someone else's change came first, it keeps what was typed, and asks. */
export function ResourceForm(props: ResourceFormProps): ReactNode {
  const { title, verb = "Save", version = NO_VERSION, send, actions, children } = props;
  const { onSaved, onCancel, onChange } = props;
  const form = useRef<HTMLFormElement>(null);
  const change = useChange((sendFields: () => Promise<unknown>) => sendFields());
  const saveOver = (expected: number): void => {
    if (!form.current?.reportValidity()) return;
    const field = fieldsOf(form.current);
    change.mutate(() => send(expected, field), { onSuccess: onSaved });
  };
  return (
    <Form
      ref={form}
      aria-label={title}
      onSubmit={() => saveOver(version)}
      onChange={() => {
        if (change.isError) change.reset();
        onChange?.();
      }}
      className="flex flex-col gap-4 card p-4"
    >
      {title && <h3 className="text-base font-semibold wrap-anywhere">{title}</h3>}
      {children}
      <SaveError error={change.error} onReplace={saveOver} />
      <div className="flex items-center gap-2">
        <Button type="submit" variant={title ? "primary" : "outline"} disabled={change.isPending}>
          {verb}
        </Button>
        {actions}
        {onCancel && (
          <Button variant="ghost" className="ms-auto" onClick={onCancel}>
            Cancel
          </Button>
        )}
      </div>
    </Form>
  );
}
