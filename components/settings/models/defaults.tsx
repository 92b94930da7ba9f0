import { type ReactNode, useId, useState } from "react";
import { ResourceForm } from "@/components/resources/resource-form";
import { Field } from "@/components/ui/field";
import { Section } from "@/components/ui/section";
import { request } from "@/lib/client/api/http";
import { modelChoices } from "@/lib/client/api/models";
import type { ModelSettings } from "@/lib/domain/models";

export function DefaultModels({ settings }: { settings: ModelSettings }): ReactNode {
  // The fields follow the server until someone types in them.
  const [edited, setEdited] = useState<ModelSettings | null>(null);
  const [isSaved, setSaved] = useState(false);
  const shown = edited ?? settings;
  const { defaultModel, childModel, isDefaultFixed } = shown;
  const list = useId();
  const send = (version: number): Promise<unknown> =>
    request("PATCH /models", {
      body: {
        defaultModel: isDefaultFixed ? undefined : defaultModel?.trim() || null,
        childModel: childModel?.trim() || null,
        version,
      },
    });
  return (
    <Section
      title="Defaults"
      text="Any model that a connection serves, written as connection/model."
    >
      <ResourceForm
        verb="Set defaults"
        version={shown.version}
        send={send}
        onSaved={() => {
          setEdited(null);
          setSaved(true);
        }}
        onChange={() => setSaved(false)}
        onCancel={edited ? () => setEdited(null) : undefined}
        actions={<output className="ms-1 text-muted">{isSaved && "The defaults are set."}</output>}
      >
        <div className="grid gap-4 md:grid-cols-2">
          <Field
            label="Default for chats"
            hint={
              isDefaultFixed ? "Set by SKEIN_MODEL." : "For new chats. Others keep their model."
            }
            disabled={isDefaultFixed}
            value={defaultModel ?? ""}
            onChange={({ target }) => setEdited({ ...shown, defaultModel: target.value })}
            list={list}
            spellCheck={false}
          />
          <Field
            label="Default for children"
            hint="Unless the agent chooses another. A fork keeps its parent's."
            placeholder="Their parent's"
            value={childModel ?? ""}
            onChange={({ target }) => setEdited({ ...shown, childModel: target.value })}
            list={list}
            spellCheck={false}
          />
        </div>
        <datalist id={list}>
          {modelChoices(settings, null).map((model) => (
            <option key={model}>{model}</option>
          ))}
        </datalist>
      </ResourceForm>
    </Section>
  );
}
