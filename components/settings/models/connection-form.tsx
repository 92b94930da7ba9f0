import { CircleCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Callout } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { SelectField } from "@/components/ui/select-field";
import {
  uniqueName,
  suggestConnectionName,
  useSaveConnection,
  useTestConnection,
} from "@/lib/client/api/models";
import {
  CONNECTION_PRESETS,
  PROTOCOL_NAMES,
  type ConnectionPreset,
} from "@/lib/domain/model-presets";
import type { ModelConnection } from "@/lib/domain/models";
import { NO_AUTOCORRECT, TestableForm } from "../testable-form";

interface Props {
  /** The connection to change. Without it, the form makes a new one. */
  existing: ModelConnection | undefined;
  takenNames: string[];
  onSaved: (name: string) => void;
  onCancel: (() => void) | undefined;
}

const PRESETS_BY_NAME: Record<string, ConnectionPreset | undefined> = CONNECTION_PRESETS;
const SERVICES: Record<string, string> = {
  ...Object.fromEntries(
    Object.entries(CONNECTION_PRESETS).map(([name, { label }]) => [name, label]),
  ),
  other: "Another endpoint",
};

export function ConnectionForm({ existing, takenNames, onSaved, onCancel }: Props): ReactNode {
  const [service, setService] = useState("other");
  const preset = PRESETS_BY_NAME[service];
  const [protocol, setProtocol] = useState(existing?.protocol ?? "chat-completions");
  const [baseUrl, setBaseUrl] = useState(existing?.baseUrl ?? "");
  const [apiKey, setApiKey] = useState("");
  const [model, setModel] = useState(existing?.model ?? "");
  const [chosenName, setChosenName] = useState(existing?.name);
  const name =
    chosenName ??
    (preset ? uniqueName(service, takenNames) : suggestConnectionName(baseUrl, takenNames));
  const connection = { name: name.trim(), protocol, baseUrl, model, ...(apiKey && { apiKey }) };
  const keepsKey = existing?.hasKey && baseUrl === existing.baseUrl;
  const needsKey = preset?.needsKey && baseUrl === preset.baseUrl;
  const replaces = !existing && takenNames.includes(connection.name);

  const test = useTestConnection();
  const save = useSaveConnection();
  const onService = (chosen: string): void => {
    setService(chosen);
    setProtocol(PRESETS_BY_NAME[chosen]?.protocol ?? "chat-completions");
    setBaseUrl(PRESETS_BY_NAME[chosen]?.baseUrl ?? "");
    // One service's key must not be sent to another by oversight.
    setApiKey("");
  };

  return (
    <TestableForm
      title={existing ? `Edit ${name}` : "Connect a model"}
      input={connection}
      save={save}
      test={test}
      outcome={({ reply }) => (
        <Callout tone="good" icon={CircleCheck}>
          It works. The model answered: “{reply}”
        </Callout>
      )}
      onSaved={() => onSaved(connection.name)}
      onCancel={onCancel}
    >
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
        {...NO_AUTOCORRECT}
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
          {...NO_AUTOCORRECT}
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
          {...NO_AUTOCORRECT}
          value={name}
          onChange={(event) => setChosenName(event.target.value)}
        />
      </div>
    </TestableForm>
  );
}
