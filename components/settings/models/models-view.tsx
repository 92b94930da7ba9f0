"use client";

import { CircleCheck, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout, ErrorMessage } from "@/components/ui/callout";
import { QueryList } from "@/components/ui/query-list";
import { Section } from "@/components/ui/section";
import { Skeleton } from "@/components/ui/skeleton";
import { useModels } from "@/lib/client/api/models";
import type { ModelConnection, ModelSettings } from "@/lib/domain/models";
import { ConnectionForm } from "./connection-form";
import { ConnectionItem } from "./connection-item";
import { DefaultModels } from "./defaults";
import { Prices } from "./prices";

export function ModelsView(): ReactNode {
  const { data: settings, error } = useModels();
  const { canManage } = useShell();
  return (
    <>
      <Section
        title="Models"
        text="Connect OpenAI, Anthropic, Google or any Chat Completions endpoint. Keys are encrypted on the server and never sent back to a browser."
      >
        <ErrorMessage error={error} />
        {settings && <Connections settings={settings} />}
        {!settings && !error && <Skeleton label="Loading models" bars={["h-16", "h-16"]} />}
      </Section>
      {canManage && settings && settings.connections.length > 0 && (
        <>
          <DefaultModels settings={settings} />
          <Prices />
        </>
      )}
    </>
  );
}

function Connections({ settings }: { settings: ModelSettings }): ReactNode {
  const { canManage } = useShell();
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
        <QueryList label="Connections" query={{ data: connections, error: null }}>
          {(connection) => (
            <ConnectionItem
              key={connection.name}
              connection={connection}
              isDefault={defaultModel?.startsWith(`${connection.name}/`) ?? false}
              onEdit={() => setEditing(connection)}
            />
          )}
        </QueryList>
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
