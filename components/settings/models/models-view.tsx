"use client";

import { CircleCheck, Lock } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ResourceSection } from "@/components/resources/resource-section";
import { useShell } from "@/components/shell/shell-context";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { ListRow } from "@/components/ui/query-list";
import { request } from "@/lib/client/api/http";
import { useModels } from "@/lib/client/api/models";
import { PROTOCOL_NAMES } from "@/lib/domain/model-presets";
import type { ModelConnection } from "@/lib/domain/models";
import { ConnectionForm } from "./connection-form";
import { DefaultModels } from "./defaults";
import { Prices } from "./prices";

export function ModelsView(): ReactNode {
  const { data: settings, error } = useModels();
  const { canManage } = useShell();
  const [savedName, setSavedName] = useState<string | null>(null);
  const connections = settings?.connections ?? [];
  const startChat = (
    <ButtonLink href="/" size="small">
      Start a chat
    </ButtonLink>
  );
  return (
    <>
      <ResourceSection
        title="Models"
        text="Connect OpenAI, Anthropic, Google or any Chat Completions endpoint. Keys are encrypted on the server and never sent back to a browser."
        label="Connections"
        items={settings?.connections}
        error={error}
        nameOf={({ name }) => name}
        row={(connection, buttons) => (
          <Connection key={connection.name} {...connection} defaultModel={settings?.defaultModel}>
            {buttons}
          </Connection>
        )}
        canChange={({ source }) => canManage && source === "browser"}
        removal={({ name, version }) => ({
          verb: "Remove",
          what: "this connection",
          text: `“${name}” and its key will be forgotten. Chats that use it cannot go on until someone chooses another model for them.`,
          send: () => request("DELETE /models/{name}", { params: { name }, query: { version } }),
        })}
        add={canManage && "Connect a model"}
        opensWhenEmpty={canManage}
        form={(editor) => (
          <ConnectionForm {...editor} connections={connections} onSaved={setSavedName} />
        )}
      >
        {!canManage && <p className="text-muted">Only an admin can connect a model.</p>}
        {connections.some(({ name }) => name === savedName) && (
          <Callout tone="good" icon={CircleCheck} action={startChat}>
            “{savedName}” is saved.
          </Callout>
        )}
      </ResourceSection>
      {canManage && settings && connections.length > 0 && (
        <>
          <DefaultModels settings={settings} />
          <Prices />
        </>
      )}
    </>
  );
}

function Connection(
  props: ModelConnection & { defaultModel?: string | null; children: ReactNode },
): ReactNode {
  const { name, model, protocol, baseUrl, hasKey, source, defaultModel, children } = props;
  const fullName = model ? `${name}/${model}` : name;
  const title = (
    <>
      <span>{fullName}</span>
      {fullName === defaultModel && <Badge title="New chats start with it.">Default</Badge>}
      {source === "environment" && (
        <Badge icon={Lock} title="Change it where the server is started.">
          Set by the environment
        </Badge>
      )}
    </>
  );
  const facts = [PROTOCOL_NAMES[protocol], baseUrl, hasKey ? "Key stored" : "No key"];
  return (
    <ListRow title={title} facts={facts.filter(Boolean).join(" · ")}>
      {children}
    </ListRow>
  );
}
