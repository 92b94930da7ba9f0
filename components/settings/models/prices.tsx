import { Pencil, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button, IconButton } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Form, type FieldReader } from "@/components/ui/form";
import { QueryList, ListRow } from "@/components/ui/query-list";
import { Section } from "@/components/ui/section";
import { useModelFacts, useSaveModelOverride } from "@/lib/client/api/models";
import { formatCount } from "@/lib/client/text/format";
import type { ModelInfo } from "@/lib/domain/models";

const RATES = {
  input: "Input",
  output: "Output",
  cachedInput: "Cached input",
  cacheWrite: "Cache write",
};
const RATE_NAMES = Object.keys(RATES) as (keyof typeof RATES)[];

const RATE_DIGITS = { minimumFractionDigits: 2, maximumFractionDigits: 6 };

export function Prices(): ReactNode {
  const facts = useModelFacts();
  /** The model whose form is open, or an empty text for a new one. */
  const [editing, setEditing] = useState<string | null>(null);
  const close = (): void => setEditing(null);
  return (
    <Section
      title="Prices"
      text="In US dollars per million tokens, from a list that ships with Skein. A price of your own holds for later calls."
    >
      <QueryList label="Prices" query={facts} empty="No model is chosen yet.">
        {(one) => (
          <ListRow
            key={one.model}
            title={
              <>
                {one.model} {one.override && <Badge>Set by an admin</Badge>}
              </>
            }
            facts={describe(one)}
            below={editing === one.model && <PriceForm facts={one} onClose={close} />}
          >
            <IconButton
              icon={Pencil}
              label={`Set the price of ${one.model}`}
              onClick={() => setEditing(one.model)}
            />
          </ListRow>
        )}
      </QueryList>
      {editing === "" ? (
        <PriceForm onClose={close} />
      ) : (
        <Button className="self-start" onClick={() => setEditing("")}>
          <Plus />
          Price another model
        </Button>
      )}
    </Section>
  );
}

function describe({ price, contextTokens }: ModelInfo): string {
  const rates = RATE_NAMES.flatMap((rate) =>
    price?.[rate] === undefined
      ? []
      : `${RATES[rate]} $${price[rate].toLocaleString("en-US", RATE_DIGITS)}`,
  );
  const context = `Context ${contextTokens === null ? "unknown" : formatCount(contextTokens)}`;
  return [...(price ? rates : ["Price unknown"]), context].join(" · ");
}

function PriceForm({ facts, onClose }: { facts?: ModelInfo; onClose: () => void }): ReactNode {
  const save = useSaveModelOverride();
  const onSubmit = (field: FieldReader): void => {
    const numberIn = (name: string): number | undefined =>
      field(name) ? Number(field(name)) : undefined;
    const [input, output, cachedInput, cacheWrite] = RATE_NAMES.map(numberIn);
    // The server names the rate that is missing.
    const price = { input: input!, output: output!, cachedInput, cacheWrite };
    const hasPrice = RATE_NAMES.some((rate) => field(rate));
    const override = {
      price: hasPrice ? price : undefined,
      contextTokens: numberIn("contextTokens"),
    };
    save.mutate({ model: facts?.model ?? field("model"), ...override }, { onSuccess: onClose });
  };
  return (
    <Form onSubmit={onSubmit} className="flex flex-col gap-4 py-2">
      {!facts && (
        <Field
          name="model"
          label="Model to price"
          placeholder="connection/model"
          required
          spellCheck={false}
        />
      )}
      <div className="grid grid-cols-2 gap-4 md:grid-cols-4">
        {RATE_NAMES.map((rate) => (
          <Field
            key={rate}
            name={rate}
            label={RATES[rate]}
            type="number"
            min={0}
            step="any"
            defaultValue={facts?.override?.price?.[rate]}
          />
        ))}
      </div>
      <Field
        name="contextTokens"
        label="Context, in tokens"
        hint="Whatever is left empty comes from the list. A price needs both input and output: 0 for a free model."
        type="number"
        min={1_000}
        defaultValue={facts?.override?.contextTokens}
      />
      <ErrorMessage error={save.error} />
      <div className="flex gap-2">
        <Button type="submit" variant="primary" disabled={save.isPending}>
          Set price
        </Button>
        <Button variant="ghost" onClick={onClose}>
          Cancel
        </Button>
      </div>
    </Form>
  );
}
