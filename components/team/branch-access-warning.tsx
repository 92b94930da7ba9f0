import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { type ChatAccessSettings, narrowAccess, useVersions } from "@/lib/client/api/branches";
import { request } from "@/lib/client/api/http";
import { pluralize } from "@/lib/util/text";

/** Restricting a chat does not restrict its branches or original, which share its messages. */
export function BranchAccessWarning({
  chatId,
  access,
}: {
  chatId: string;
  access: ChatAccessSettings;
}): ReactNode {
  const queries = useQueryClient();
  const wider = (useVersions(chatId, true)?.relatives ?? []).flatMap((relative) => {
    const changes = narrowAccess(relative, access);
    return changes ? { id: relative.id, changes } : [];
  });
  const close = useMutation({
    async mutationFn() {
      for (const { id, changes } of wider)
        await request("PATCH /sessions/{id}", { params: { id }, body: changes });
    },
    onSettled: () => queries.invalidateQueries({ queryKey: ["versions"] }),
  });
  if (wider.length === 0) return null;
  return (
    <div className="flex flex-col items-start gap-1.5 px-2 py-1.5">
      <output className="text-xs text-warn">
        Others can still read {pluralize(wider.length, "other version")} of this chat.
      </output>
      <Button size="small" disabled={close.isPending} onClick={() => close.mutate()}>
        Close {wider.length === 1 ? "it" : "them"} too
      </Button>
      <ErrorMessage error={close.error} />
    </div>
  );
}
