import { type ReactNode, useState } from "react";
import { useDraftKey } from "@/components/chat/use-saved-text";
import { useShell } from "@/components/shell/shell-context";
import { AuthorLabel } from "@/components/team/author-label";
import { TextWithMentions } from "@/components/team/text-with-mentions";
import { Avatar } from "@/components/ui/avatar";
import { request } from "@/lib/client/api/http";
import { readDraft, saveDraft } from "@/lib/client/browser/drafts";
import { useLiveSession } from "@/lib/client/live/use-live";
import { formatTime } from "@/lib/client/text/format";
import type { Comment } from "@/lib/domain/comments";
import { CommentForm } from "./comment-form";
import { CommentMenu } from "./comment-menu";

interface Props {
  sessionId: string;
  comment: Comment;
  onDeleted: () => void;
}

export function CommentItem({ sessionId, comment, onDeleted }: Props): ReactNode {
  const { id, author, text, createdAt, editedAt, isSent } = comment;
  const { principal, canWrite } = useShell();
  const { visit } = useLiveSession();
  const draftName = `comment/${id}`;
  const draftKey = useDraftKey(draftName);
  const [isEditing, setEditing] = useState(() => canWrite && readDraft(draftKey) !== "");
  const [wasEdited, setEdited] = useState(false);
  const beginEditing = (): void => {
    saveDraft(draftKey, text);
    setEditing(true);
  };
  const endEditing = (): void => {
    setEditing(false);
    setEdited(true);
  };
  const save = (words: string): Promise<void> =>
    request("PATCH /sessions/{id}/comments/{commentId}", {
      params: { id: sessionId, commentId: id },
      body: { text: words },
    }).then(endEditing);
  const facts = [
    formatTime(createdAt),
    editedAt !== null && "edited",
    isSent && "sent to the agent",
  ];

  return (
    <li className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2">
      <Avatar name={author.name} />
      <div>
        <div className="flex items-start gap-2">
          <p className="flex min-w-0 flex-wrap items-baseline gap-x-2">
            <bdi className="truncate font-medium">
              {visit ? author.name : <AuthorLabel author={author} />}
            </bdi>
            <span className="text-xs text-muted">{facts.filter(Boolean).join(" · ")}</span>
          </p>
          {/* It leaves during an edit, or its closing menu would take the focus from the field. */}
          {canWrite && !isEditing && (
            <CommentMenu
              takesFocus={wasEdited}
              sessionId={sessionId}
              comment={comment}
              onEdit={author.id === principal.id ? beginEditing : undefined}
              onDeleted={onDeleted}
            />
          )}
        </div>
        {isEditing ? (
          <div className="mt-1">
            <CommentForm
              draftName={draftName}
              label="Edit the comment"
              verb="Save"
              isWanted
              save={save}
              onCancel={endEditing}
            />
          </div>
        ) : (
          <p dir="auto" className="whitespace-pre-wrap wrap-anywhere">
            {visit ? text : <TextWithMentions text={text} />}
          </p>
        )}
      </div>
    </li>
  );
}
