import { useMutation } from "@tanstack/react-query";
import { Ellipsis, Pencil, Send, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useIsOwner } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { Confirm, Menu, usePopup } from "@/components/ui/popups";
import type { MenuItem } from "@/components/ui/popups/menu";
import { request } from "@/lib/client/api/http";
import { useLive } from "@/lib/client/live/use-live";
import type { Comment } from "@/lib/domain/comments";

interface Props {
  takesFocus: boolean;
  sessionId: string;
  comment: Comment;
  /** Absent for someone else's comment. */
  onEdit?: () => void;
  onDeleted: () => void;
}

function takeFocus(button: HTMLElement | null): void {
  button?.focus();
}

/** What someone who may comment can do with one comment. */
export function CommentMenu({
  takesFocus,
  sessionId,
  comment,
  onEdit,
  onDeleted,
}: Props): ReactNode {
  const ownsChat = useIsOwner({ ownerId: useLive((state) => state.session.ownerId) });
  const [button, menu] = usePopup("menu");
  const [asked, ask] = useState<"send" | "delete" | null>(null);
  const params = { id: sessionId, commentId: comment.id };
  const send = useMutation({
    mutationFn: () => request("POST /sessions/{id}/comments/{commentId}/send", { params }),
  });
  const remove = useMutation({
    mutationFn: () => request("DELETE /sessions/{id}/comments/{commentId}", { params }),
  });

  const items: MenuItem[] = [];
  if (onEdit) items.push({ icon: Pencil, name: "Edit", onSelect: onEdit });
  if (!comment.isSent) {
    items.push({ icon: Send, name: "Send to the agent", onSelect: () => ask("send") });
  }
  if (onEdit || ownsChat)
    items.push({ icon: Trash2, name: "Delete", onSelect: () => ask("delete") });
  return (
    <>
      {items.length > 0 && (
        <Button
          ref={takesFocus ? takeFocus : undefined}
          {...button}
          variant="ghost"
          size="small"
          aria-label={`Actions for the comment by ${comment.author.name}`}
          className="-my-1 ms-auto -me-1.5 touch:-my-3"
        >
          <Ellipsis />
        </Button>
      )}
      {menu && <Menu {...menu} label="Comment" side="bottom" groups={[items]} />}
      {asked === "send" && (
        <Confirm
          title="Send this comment to the agent?"
          text="It becomes a message from you that quotes the step, and share links show it like any other. A child that has ended starts work again. To change a row of a sheet’s output, use Try again instead."
          verb="Send"
          variant="primary"
          action={send}
          onClose={() => ask(null)}
        />
      )}
      {asked === "delete" && (
        <Confirm
          title="Delete this comment?"
          text="This cannot be undone. A frozen link that shows it keeps its copy."
          verb="Delete"
          action={remove}
          onDone={onDeleted}
          onClose={() => ask(null)}
        />
      )}
    </>
  );
}
