import { CircleAlert, CircleCheck } from "lucide-react";
import { type FormEvent, type MouseEvent, type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { SelectField } from "@/components/ui/select-field";
import { StatusIcon } from "@/components/ui/status";
import { freeName, suggestName, useSaveConnection, useTestConnection } from "@/lib/client/models";
import { PRESETS, PROTOCOL_NAMES, type Preset } from "@/lib/domain/model-presets";
import type { ModelConnection } from "@/lib/domain/models";

interface Props {
  /** The connection to change. Without it, the form makes a new one. */
  existing: ModelConnection | undefined;
  takenNames: string[];
  onSaved: (name: string) => void;
  onCancel: (() => void) | undefined;
}

const PRESETS_BY_NAME: Record<string, Preset | undefined> = PRESETS;
const SERVICES: Record<string, string> = {
  ...Object.fromEntries(Object.entries(PRESETS).map(([name, { label }]) => [name, label])),
  other: "Another endpoint",
};

const LITERAL = { autoComplete: "off", autoCapitalize: "off", spellCheck: false };

export function ConnectionForm({ existing, takenNames, onSaved, onCancel }: Props): ReactNode {
  const [service, setService] = useState("other");
  const preset = PRESETS_BY_NAME[service];
  const [protocol, setProtocol] = useState(existing?.protocol ?? "chat-completions");
  const [baseUrl, setBaseUrl] = useState(existing?.baseUrl ?? "");
  const [apiKey, setApiKey] = useState("");
  const [model, setModel] = useState(existing?.model ?? "");
  const [chosenName, setChosenName] = useState(existing?.name);
  const name =
    chosenName ?? (preset ? freeName(service, takenNames) : suggestName(baseUrl, takenNames));
  const connection = { name: name.trim(), protocol, baseUrl, model, ...(apiKey && { apiKey }) };
  const keepsKey = existing?.hasKey && baseUrl === existing.baseUrl;
  const needsKey = preset?.needsKey && baseUrl === preset.baseUrl;
  const replaces = !existing && takenNames.includes(connection.name);

  const test = useTestConnection();
  const save = useSaveConnection();
  const error = save.error ?? test.error;
  const forgetOutcome = (): void => {
    test.reset();
    save.reset();
  };
  const onService = (chosen: string): void => {
    setService(chosen);
    setProtocol(PRESETS_BY_NAME[chosen]?.protocol ?? "chat-completions");
    setBaseUrl(PRESETS_BY_NAME[chosen]?.baseUrl ?? "");
    // One service's key must not be sent to another by oversight.
    setApiKey("");
  };
  const onTest = (event: MouseEvent<HTMLButtonElement>): void => {
    forgetOutcome();
    if (event.currentTarget.form?.reportValidity()) test.mutate(connection);
  };
  const onSubmit = (event: FormEvent): void => {
    event.preventDefault();
    forgetOutcome();
    // Saving the first connection takes this form away, and `mutate` would then call nothing back.
    save.mutateAsync(connection).then(
      () => onSaved(connection.name),
      () => {},
    );
  };

  return (
    <form
      onSubmit={onSubmit}
      onChange={forgetOutcome}
      className="flex flex-col gap-4 rounded-xl border bg-raised p-4 shadow-card md:p-5"
    >
      <h3 className="text-base font-semibold">{existing ? `Edit ${name}` : "Connect a model"}</h3>
      <div className="grid gap-4 md:grid-cols-2">
        {!existing && (
          <SelectField label="Service" options={SERVICES} value={service} onChange={onService} />
        )}
        <SelectField
          label="Protocol"
          options={PROTOCOL_NAMES}
          value={protocol}
          onChange={setProtocol}
        />
      </div>
      <Field
        label="Address"
        hint={
          protocol === "chat-completions"
            ? "The base URL, which usually ends in /v1."
            : "The base URL."
        }
        placeholder="https://example.com/v1"
        type="url"
        required
        {...LITERAL}
        value={baseUrl}
        onChange={(event) => setBaseUrl(event.target.value)}
      />
      <Field
        label="API key"
        hint={
          keepsKey
            ? "Leave it empty to keep the stored key."
            : needsKey
              ? undefined
              : "Leave it empty if the endpoint needs none."
        }
        type="password"
        required={needsKey}
        autoComplete="new-password"
        value={apiKey}
        onChange={(event) => setApiKey(event.target.value)}
      />
      <div className="grid gap-4 md:grid-cols-2">
        <Field
          label="Model"
          hint="Its id at the endpoint. It must be able to call tools."
          placeholder={preset?.example}
          required
          {...LITERAL}
          value={model}
          onChange={(event) => setModel(event.target.value)}
        />
        <Field
          label="Name"
          hint={
            replaces
              ? "Saving replaces the connection with this name."
              : "What this connection is called in Skein."
          }
          required
          disabled={existing !== undefined}
          {...LITERAL}
          value={name}
          onChange={(event) => setChosenName(event.target.value)}
        />
      </div>
      {error && (
        <Callout tone="bad" icon={CircleAlert}>
          {error.message}
        </Callout>
      )}
      {test.data && (
        <Callout tone="good" icon={CircleCheck}>
          It works. The model answered: “{test.data.reply}”
        </Callout>
      )}
      <div className="flex gap-2">
        <Button type="submit" variant="primary" disabled={save.isPending}>
          Save
        </Button>
        <Button disabled={test.isPending} onClick={onTest}>
          {test.isPending && <StatusIcon status="running" />}
          Test
        </Button>
        {onCancel && (
          <Button variant="ghost" className="ms-auto" onClick={onCancel}>
            Cancel
          </Button>
        )}
      </div>
    </form>
  );
}
