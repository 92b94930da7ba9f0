import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { useShell } from "@/components/shell/shell-context";
import { ButtonLink } from "@/components/ui/button";
import { newRunHref } from "@/lib/client/browser/hrefs";
import { useLive } from "@/lib/client/live/use-live";
import { draftOf, readRunDraft, saveRunDraft } from "@/lib/client/rows/draft";
import type { RowsRunDetails } from "@/lib/domain/rows";
import type { RowsRunCard } from "@/lib/domain/workflows";

interface Props {
  run: RowsRunCard;
  details: RowsRunDetails;
  size?: "small";
}

/** Leads to the form, filled in as this run was. */
export function EditTask({ run, details, size }: Props): ReactNode {
  const { principal, canWrite } = useShell();
  const chatId = useLive(({ session }) => session.rootId);
  if (!canWrite) return null;
  const fillForm = (): void => {
    // The draft that started this run may have been edited since.
    if (readRunDraft(principal.id, chatId).callId === run.callId) return;
    saveRunDraft(principal.id, chatId, draftOf(run.callId, details));
  };
  return (
    <ButtonLink size={size} href={newRunHref(chatId, run.rows.path)} onClick={fillForm}>
      <Pencil className="size-3.5" />
      Edit the task
    </ButtonLink>
  );
}
