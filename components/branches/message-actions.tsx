import { Pencil, RefreshCw } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useRef, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { ON_HOVER_CLASSES } from "@/components/steps/step-actions";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { CopyButton } from "@/components/ui/copy-button";
import { useCreateBranch } from "@/lib/client/api/branches";
import { sessionHref } from "@/lib/client/browser/hrefs";
import { useLive } from "@/lib/client/live/use-live";
import type { Message } from "@/lib/domain/message";
import { MessageEditor } from "./message-editor";
import { VersionSteppers } from "./version-steppers";

interface Props {
  seq: number;
  text: string;
  /** Absent for the agent's reply. */
  input?: Message;
  /** At the end of the line. */
  children?: ReactNode;
}

/** Beneath a message: its versions, and the buttons that copy it and branch from it. */
export function MessageActions({ seq, text, input, children }: Props): ReactNode {
  const { canWrite, principal } = useShell();
  const router = useRouter();
  const chatId = useLive((state) => state.session.id);
  const isChat = useLive((state) => state.session.parentId === null);
  const branch = useCreateBranch(chatId, seq, (id) => router.push(sessionHref(id)));
  const [isEditing, setEditing] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const isOwn = input?.author.kind === "person" && input.author.id === principal.id;
  const isSending = branch.isPending || branch.isSuccess;
  const label = input ? "Edit" : "Regenerate";
  const stopEditing = (): void => {
    setEditing(false);
    button.current?.focus();
  };
  return (
    <>
      {isEditing && (
        <MessageEditor
          original={text}
          hasAttachments={input?.notes.attachments !== undefined}
          isSending={isSending}
          onSend={branch.mutate}
          onCancel={stopEditing}
        />
      )}
      <div className={`flex min-h-7 items-center ${isOwn ? "flex-row-reverse" : "-ms-2"}`}>
        {isChat && <VersionSteppers chatId={chatId} seq={seq} />}
        <div className={`flex min-w-0 items-center ${ON_HOVER_CLASSES}`}>
          {text && <CopyButton label={input ? "Copy this text" : "Copy this reply"} text={text} />}
          {isChat && canWrite && (isOwn || !input) && (
            <Button
              ref={button}
              variant="ghost"
              size="small"
              aria-label={label}
              title={`${label}, in a new branch`}
              disabled={isSending}
              onClick={() => (input ? setEditing(true) : branch.mutate(undefined))}
            >
              {input ? <Pencil /> : <RefreshCw />}
            </Button>
          )}
          {children}
        </div>
      </div>
      <ErrorMessage error={branch.error} className="pb-2" />
    </>
  );
}
