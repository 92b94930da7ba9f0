import type { ReactNode } from "react";
import { ResourceForm } from "@/components/resources/resource-form";
import { Field } from "@/components/ui/field";
import type { FieldReader } from "@/components/ui/form";
import { formatExactCount } from "@/lib/client/text/format";
import type { Amount } from "@/lib/domain/caps";

interface Props {
  title: string;
  /** What an admin has set so far. */
  limit: Partial<Amount> | null;
  version: number;
  /** What an empty field means. Without them, it means no cap. */
  defaults?: Amount;
  save: (body: Partial<Amount> & { version: number }) => Promise<unknown>;
  remove: (query: { version: number }) => Promise<unknown>;
  onClose: () => void;
}

export function CapForm(props: Props): ReactNode {
  const { title, limit, defaults, save, remove, onClose } = props;
  const send = async (version: number, field: FieldReader): Promise<unknown> => {
    const [usd, tokens] = ["usd", "tokens"].map((name) => Number(field(name)) || undefined);
    if (usd || tokens) return save({ usd, tokens, version });
    return version ? remove({ version }) : undefined;
  };
  return (
    <ResourceForm
      title={title}
      version={props.version}
      send={send}
      onSaved={onClose}
      onCancel={onClose}
    >
      <div className="grid grid-cols-2 gap-4">
        <Field
          name="usd"
          label="US dollars"
          type="number"
          min={0.01}
          step="any"
          placeholder={defaults ? String(defaults.usd) : "No cap"}
          defaultValue={limit?.usd}
        />
        <Field
          name="tokens"
          label="Tokens"
          type="number"
          min={1}
          placeholder={defaults ? formatExactCount(defaults.tokens) : "No cap"}
          defaultValue={limit?.tokens}
        />
      </div>
      <p className="text-xs text-muted">
        An empty field means {defaults ? "the default" : "no cap"}. Raising a cap continues the work
        that it has paused.
      </p>
    </ResourceForm>
  );
}
