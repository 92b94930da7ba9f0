"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { INPUT_CLASSES } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Confirm } from "@/components/ui/popups";
import { QueryList, ListRow } from "@/components/ui/query-list";
import { Section } from "@/components/ui/section";
import { useHydrated } from "@/components/ui/use-hydrated";
import { useCreateApiKey, useRemoveFromTeamList, useTeamList } from "@/lib/client/api/team";
import { formatTime } from "@/lib/client/text/format";
import { MAX_NAME_CHARS, type ApiKey } from "@/lib/domain/team";
import { OneTimeSecret } from "../one-time-secret";

export function ApiKeyList(): ReactNode {
  const hydrated = useHydrated();
  const keys = useTeamList("keys");
  const create = useCreateApiKey();
  const made = create.data;
  const isGone = keys.isSuccess && !keys.data.some(({ id }) => id === made?.id);
  return (
    <Section
      title="API keys"
      text="A key lets a script act as you, with the rights that you have at the time."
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
      <QueryList label="API keys" query={keys} empty="You have no keys.">
        {(key) => <ApiKeyRow key={key.id} {...key} />}
      </QueryList>
    </Section>
  );
}

function ApiKeyRow({ id, name, ending, createdAt, lastUsedAt }: ApiKey): ReactNode {
  const [revoking, setRevoking] = useState(false);
  const revoke = useRemoveFromTeamList("keys", id);
  const use = lastUsedAt === null ? "Never used" : `Last used ${formatTime(lastUsedAt)}`;
  return (
    <ListRow title={name} facts={`Ends in ${ending} · Created ${formatTime(createdAt)} · ${use}`}>
      <Button aria-label={`Revoke ${name}`} onClick={() => setRevoking(true)}>
        Revoke
      </Button>
      {revoking && (
        <Confirm
          title="Revoke this key?"
          text={`Whatever uses “${name}” stops working at once. This cannot be undone.`}
          verb="Revoke"
          action={revoke}
          onClose={() => setRevoking(false)}
        />
      )}
    </ListRow>
  );
}
