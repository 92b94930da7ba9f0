"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { ResourceSection } from "@/components/resources/resource-section";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { INPUT_CLASSES } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { ListRow } from "@/components/ui/query-list";
import { useHydrated } from "@/components/ui/use-hydrated";
import { request } from "@/lib/client/api/http";
import { useChange, useResource } from "@/lib/client/api/resource";
import { formatTime } from "@/lib/client/text/format";
import { MAX_NAME_CHARS, type ApiKey } from "@/lib/domain/team";
import { OneTimeSecret } from "../one-time-secret";

export function ApiKeyList(): ReactNode {
  const hydrated = useHydrated();
  const { data, error } = useResource("GET /keys");
  const create = useChange((name: string) => request("POST /keys", { body: { name } }));
  const made = create.data;
  const isGone = !error && data?.keys.every(({ id }) => id !== made?.id);
  return (
    <ResourceSection
      title="API keys"
      text="A key lets a script act as you, with the rights that you have at the time."
      items={data?.keys}
      error={error}
      empty="You have no keys."
      nameOf={({ name }) => name}
      row={(key, buttons) => (
        <ListRow key={key.id} title={key.name} facts={describe(key)}>
          {buttons}
        </ListRow>
      )}
      removal={({ id, name }) => ({
        verb: "Revoke",
        what: "this key",
        text: `Whatever uses “${name}” stops working at once. This cannot be undone.`,
        send: () => request("DELETE /keys/{id}", { params: { id } }),
      })}
    >
      <Form
        onSubmit={(field, form) => create.mutate(field("name"), { onSuccess: () => form.reset() })}
        className="flex gap-2"
      >
        <input
          aria-label="What the key is for"
          placeholder="What the key is for"
          name="name"
          autoComplete="off"
          maxLength={MAX_NAME_CHARS}
          required
          className={`${INPUT_CLASSES} max-w-xs`}
        />
        <Button type="submit" className="h-9" disabled={!hydrated || create.isPending}>
          <Plus />
          Create key
        </Button>
      </Form>
      <ErrorMessage error={create.error} />
      {made && !isGone && (
        <OneTimeSecret label="New API key" secret={made.key} advice="Send it as a bearer token." />
      )}
    </ResourceSection>
  );
}

function describe({ ending, createdAt, lastUsedAt }: ApiKey): string {
  const use = lastUsedAt === null ? "Never used" : `Last used ${formatTime(lastUsedAt)}`;
  return `Ends in ${ending} · Created ${formatTime(createdAt)} · ${use}`;
}
