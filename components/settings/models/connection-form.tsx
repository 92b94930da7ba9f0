import { CircleCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { EditorProps } from "@/components/resources/resource-section";
import { NO_AUTOCORRECT, TestableForm } from "@/components/resources/testable-form";
import { Callout } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { SelectField } from "@/components/ui/select-field";
import { request } from "@/lib/client/api/http";
import { suggestConnectionName, uniqueName } from "@/lib/client/api/models";
import {
  CONNECTION_PRESETS,
  PROTOCOL_NAMES,
  type ConnectionPreset,
} from "@/lib/domain/model-presets";
import type { ModelConnection } from "@/lib/domain/models";

interface Props extends EditorProps<ModelConnection> {
  connections: ModelConnection[];
  onSaved: (name: string) => void;
}

const PRESETS_BY_NAME: Record<string, ConnectionPreset | undefined> = CONNECTION_PRESETS;
const SERVICES: Record<string, string> = {
  ...Object.fromEntries(
    Object.entries(CONNECTION_PRESETS).map(([name, { label }]) => [name, label]),
  ),
  other: "Another endpoint",
};

export function ConnectionForm({ existing, connections, onSaved, onClose }: Props): ReactNode {
  const takenNames = connections.map((one) => one.name);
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
  const params = { name: name.trim() };
  const body = { protocol, baseUrl, model, ...(apiKey && { apiKey }) };
  const keepsKey = existing?.hasKey && baseUrl === existing.baseUrl;
  const needsKey = preset?.needsKey && baseUrl === preset.baseUrl;
  const replaced = existing ? undefined : connections.find((one) => one.name === params.name);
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
      version={(existing ?? replaced)?.version}
      send={(version) => request("PUT /models/{name}", { params, body: { ...body, version } })}
      test={() => request("POST /models/{name}/test", { params, body })}
      outcome={({ reply }) => (
        <Callout tone="good" icon={CircleCheck}>
          It works. The model answered: “{reply}”
        </Callout>
      )}
      onSaved={() => {
        onSaved(params.name);
        onClose();
      }}
      onCancel={connections.length > 0 ? onClose : undefined}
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
            replaced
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
