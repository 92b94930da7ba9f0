import { type ReactNode, useState } from "react";
import { ResourceForm } from "@/components/resources/resource-form";
import { type EditorProps, ResourceSection } from "@/components/resources/resource-section";
import { Badge } from "@/components/ui/badge";
import { Field } from "@/components/ui/field";
import type { FieldReader } from "@/components/ui/form";
import { ListRow } from "@/components/ui/query-list";
import { request } from "@/lib/client/api/http";
import { useResource } from "@/lib/client/api/resource";
import { formatCount } from "@/lib/client/text/format";
import type { ModelInfo } from "@/lib/domain/models";

const RATES = [
  ["input", "Input"],
  ["output", "Output"],
  ["cachedInput", "Cached input"],
  ["cacheWrite", "Cache write"],
] as const;

const RATE_DIGITS = { minimumFractionDigits: 2, maximumFractionDigits: 6 };

export function Prices(): ReactNode {
  const { data, error } = useResource("GET /prices");
  return (
    <ResourceSection
      title="Prices"
      text="In US dollars per million tokens, from a list that ships with Skein. A price of your own holds for later calls."
      items={data?.models}
      error={error}
      empty="No model is chosen yet."
      nameOf={({ model }) => `the price of ${model}`}
      row={(one, buttons) => (
        <ListRow
          key={one.model}
          title={
            <>
              {one.model} {one.override && <Badge>Set by an admin</Badge>}
            </>
          }
          facts={describe(one)}
        >
          {buttons}
        </ListRow>
      )}
      editVerb="Set"
      add="Price another model"
      form={(editor) => <PriceForm {...editor} models={data?.models ?? []} />}
    />
  );
}

function describe({ price, contextTokens }: ModelInfo): string {
  const rates = RATES.flatMap(([rate, label]) =>
    price?.[rate] === undefined
      ? []
      : `${label} $${price[rate].toLocaleString("en-US", RATE_DIGITS)}`,
  );
  const context = `Context ${contextTokens === null ? "unknown" : formatCount(contextTokens)}`;
  return [...(price ? rates : ["Price unknown"]), context].join(" · ");
}

function PriceForm(props: EditorProps<ModelInfo> & { models: ModelInfo[] }): ReactNode {
  const { existing, models, onClose } = props;
  const [model, setModel] = useState(existing?.model ?? "");
  // A form that opened empty has not shown these values, so an empty field does not erase them.
  const named = existing ? undefined : models.find((one) => one.model === model.trim());
  const kept = named?.override;
  const send = async (version: number, field: FieldReader): Promise<unknown> => {
    const numberIn = (name: string): number | undefined =>
      field(name) ? Number(field(name)) : undefined;
    const rates = RATES.map(([rate]) => numberIn(rate) ?? kept?.price?.[rate]);
    const [input, output, cachedInput, cacheWrite] = rates;
    const isWhole = input !== undefined && output !== undefined;
    if (!isWhole && rates.some((rate) => rate !== undefined)) {
      throw new Error("A price needs both input and output.");
    }
    const price = isWhole ? { input, output, cachedInput, cacheWrite } : undefined;
    const contextTokens = numberIn("contextTokens") ?? kept?.contextTokens;
    return request("PUT /prices", { body: { model, price, contextTokens, version } });
  };
  return (
    <ResourceForm
      title={existing ? `Price of ${model}` : "Price another model"}
      verb="Set price"
      version={(existing ?? named)?.version}
      send={send}
      onSaved={onClose}
      onCancel={onClose}
    >
      {!existing && (
        <Field
          label="Model to price"
          placeholder="connection/model"
          required
          spellCheck={false}
          value={model}
          onChange={(event) => setModel(event.target.value)}
        />
      )}
      <div className="grid grid-cols-2 gap-4 md:grid-cols-4">
        {RATES.map(([rate, label]) => (
          <Field
            key={rate}
            name={rate}
            label={label}
            type="number"
            min={0}
            step="any"
            placeholder={kept?.price?.[rate]?.toString()}
            defaultValue={existing?.override?.price?.[rate]}
          />
        ))}
      </div>
      <Field
        name="contextTokens"
        label="Context, in tokens"
        hint={`Whatever is left empty ${kept ? "stays as it is" : "comes from the list"}. A price needs both input and output: 0 for a free model.`}
        type="number"
        min={1_000}
        placeholder={kept?.contextTokens?.toString()}
        defaultValue={existing?.override?.contextTokens}
      />
    </ResourceForm>
  );
}
