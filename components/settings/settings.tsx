"use client";

import { CircleCheck, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useWorkspace } from "@/components/shell/workspace";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout, Refusal } from "@/components/ui/callout";
import { List } from "@/components/ui/list";
import { Section } from "@/components/ui/section";
import { Skeleton } from "@/components/ui/skeleton";
import { useModels } from "@/lib/client/models";
import type { ModelConnection, ModelSettings } from "@/lib/domain/models";
import { ConnectionForm } from "./models/connection-form";
import { ConnectionItem } from "./models/connection-item";
import { Defaults } from "./models/defaults";
import { Prices } from "./models/prices";

export function Settings(): ReactNode {
  const { data: settings, error } = useModels();
  const { canManage } = useWorkspace();
  return (
    <>
      <Section
        title="Models"
        text="Connect OpenAI, Anthropic, Google or any Chat Completions endpoint. Keys are encrypted on the server and never sent back to a browser."
      >
        <Refusal error={error} />
        {settings && <Connections settings={settings} />}
        {!settings && !error && <Skeleton label="Loading models" bars={["h-16", "h-16"]} />}
      </Section>
      {canManage && settings && settings.connections.length > 0 && (
        <>
          <Defaults settings={settings} />
          <Prices />
        </>
      )}
    </>
  );
}

function Connections({ settings }: { settings: ModelSettings }): ReactNode {
  const { canManage } = useWorkspace();
  const { connections, defaultModel } = settings;
  const [editing, setEditing] = useState<ModelConnection | "new" | null>(null);
  const [savedName, setSavedName] = useState<string | null>(null);
  // The connection being edited may have been removed since.
  const existing = connections.find(({ name }) => editing !== "new" && name === editing?.name);
  const isChosen = editing === "new" || existing !== undefined;
  const showsForm = isChosen || connections.length === 0;
  const takenNames = connections.map(({ name }) => name);

  return (
    <>
      {connections.length > 0 && (
        <List label="Connections" query={{ data: connections, error: null }}>
          {(connection) => (
            <ConnectionItem
              key={connection.name}
              connection={connection}
              isDefault={defaultModel?.startsWith(`${connection.name}/`) ?? false}
              onEdit={() => setEditing(connection)}
            />
          )}
        </List>
      )}
      {!canManage && <p className="text-muted">Only an admin can connect a model.</p>}
      {!showsForm && savedName !== null && takenNames.includes(savedName) && (
        <Saved name={savedName} />
      )}
      {canManage && showsForm && (
        <ConnectionForm
          key={existing?.name}
          existing={existing}
          takenNames={takenNames}
          onCancel={isChosen ? () => setEditing(null) : undefined}
          onSaved={(name) => {
            setEditing(null);
            setSavedName(name);
          }}
        />
      )}
      {canManage && !showsForm && (
        <Button className="self-start" onClick={() => setEditing("new")}>
          <Plus />
          Connect a model
        </Button>
      )}
    </>
  );
}

function Saved({ name }: { name: string }): ReactNode {
  const startChat = (
    <ButtonLink href="/" size="small">
      Start a chat
    </ButtonLink>
  );
  return (
    <Callout tone="good" icon={CircleCheck} action={startChat}>
      “{name}” is saved.
    </Callout>
  );
}
