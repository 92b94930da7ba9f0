import { useMutation } from "@tanstack/react-query";
import { AtSign, Ellipsis, Pencil, Trash2 } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { type KeyboardEvent, memo, type ReactNode, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { isEnter } from "@/components/ui/keyboard";
import { Confirm, Menu, usePopup } from "@/components/ui/popups";
import type { MenuItem } from "@/components/ui/popups/menu";
import { StatusIcon, StatusLabel } from "@/components/ui/status";
import { useVersions } from "@/lib/client/api/branches";
import { markChat, useChangeChat } from "@/lib/client/api/chats";
import { request } from "@/lib/client/api/http";
import { listedChatHref } from "@/lib/client/browser/hrefs";
import type { ListedChat } from "@/lib/domain/chats";
import { MAX_TITLE_CHARS } from "@/lib/domain/limits";
import type { Session, Shelf, Status } from "@/lib/domain/session";
import { isProblem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { exportItems } from "./export-items";
import { shelfOptions } from "./shelf-options";
import { useIsOwner, useShell } from "./shell-context";

interface Props {
  chat: ListedChat;
  isOpen: boolean;
}

export const ChatItem = memo(function ChatItem({ chat, isOpen }: Props): ReactNode {
  const { canWrite, showDrawer } = useShell();
  const [task, setTask] = useState<"rename" | "refocus" | "delete" | null>(null);
  const [trigger, menu] = usePopup("menu");
  const endTask = (): void => setTask(null);
  const item = useRef<HTMLLIElement>(null);
  // If the focus is still in the field, it would otherwise be lost with it.
  const endRenaming = (): void =>
    setTask(item.current?.contains(document.activeElement) ? "refocus" : null);
  const status = listedStatus(chat);
  const mark = useMutation({ mutationFn: (shelf: Shelf) => markChat(chat.id, { shelf }) });
  const items: MenuItem[] = shelfOptions(chat).map(({ icon, name, shelf }) => ({
    icon,
    name,
    onSelect: () => mark.mutate(shelf),
  }));
  if (canWrite) items.push({ icon: Pencil, name: "Rename", onSelect: () => setTask("rename") });
  if (useIsOwner(chat))
    items.push({ icon: Trash2, name: "Delete", onSelect: () => setTask("delete") });

  return (
    <li ref={item} className="group relative">
      {task === "rename" ? (
        <Rename chat={chat} onDone={endRenaming} />
      ) : (
        <Link
          ref={task === "refocus" ? takeFocus : undefined}
          href={listedChatHref(chat)}
          prefetch={false}
          aria-current={isOpen ? "page" : undefined}
          onClick={() => showDrawer(false)}
          className="flex h-8 items-center gap-2 rounded-lg px-2 text-soft -outline-offset-2 group-focus-within:pe-8 group-hover:bg-wash group-hover:pe-8 group-has-aria-expanded:pe-8 aria-[current]:bg-wash aria-[current]:font-medium aria-[current]:text-ink touch:h-11 touch:pe-11!"
        >
          <span className={`flex-1 truncate ${chat.unread ? "font-semibold text-ink" : ""}`}>
            {chat.title}
          </span>
          {status !== "idle" && (
            <>
              <StatusIcon status={status} className="size-3.5" />
              <StatusLabel status={status} className="sr-only" />
            </>
          )}
          <UnreadIndicator chat={chat} />
        </Link>
      )}
      {task !== "rename" && (
        <button
          type="button"
          {...trigger}
          aria-label={`Options for ${chat.title}`}
          className="absolute end-0 top-0 grid size-8 touch:h-11 place-items-center rounded-lg text-muted opacity-0 -outline-offset-2 group-focus-within:opacity-100 group-hover:opacity-100 hover:text-ink aria-expanded:opacity-100 touch:opacity-100"
        >
          <Ellipsis />
        </button>
      )}
      {menu && (
        <Menu {...menu} label={chat.title} side="bottom" groups={[items, exportItems(chat.id)]} />
      )}
      <ErrorMessage error={mark.error} className="p-2" />
      {task === "delete" && <Delete chat={chat} isOpen={isOpen} onClose={endTask} />}
    </li>
  );
});

/** A chat whose agent is idle still shows as running while its children run. */
function listedStatus({ status, busy, pause, openAsks }: Session): Status {
  if (openAsks > 0) return "waiting";
  if (pause?.reason === "error") return "failed";
  if (pause && pause.reason !== "stopped") return "waiting";
  return busy ? "running" : status;
}

function UnreadIndicator({ chat }: { chat: ListedChat }): ReactNode {
  if (!chat.unread && !chat.mentioned) return null;
  return (
    <span className="grid size-3.5 shrink-0 place-items-center text-accent">
      {chat.mentioned ? (
        <AtSign className="size-3.5" />
      ) : (
        <span className="size-2 rounded-full bg-current" />
      )}
      <span className="sr-only">{chat.mentioned ? "Mentions you" : "Unread"}</span>
    </span>
  );
}

function Rename({ chat, onDone }: { chat: Session; onDone: () => void }): ReactNode {
  const change = useChangeChat(chat.id);
  const [opened] = useState(chat.title);
  const [text, setText] = useState(opened);
  const cancelled = useRef(false);
  const save = (expected?: { title: string }): void => {
    const title = text.trim();
    if (cancelled.current || ["", opened, chat.title].includes(title)) onDone();
    else if (!change.isPending) change.mutate({ title, expected }, { onSuccess: onDone });
  };
  const isConflict = isProblem(change.error) && change.error.status === 409;
  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>): void => {
    if (isEnter(event)) {
      // The key would otherwise go on to follow the link that gets the focus.
      event.preventDefault();
      save({ title: opened });
    }
    if (event.key !== "Escape") return;
    event.stopPropagation();
    cancelled.current = true;
    onDone();
  };
  return (
    <>
      <input
        ref={selectAll}
        aria-label="Chat title"
        value={text}
        onChange={(event) => setText(event.target.value)}
        maxLength={MAX_TITLE_CHARS}
        onKeyDown={onKeyDown}
        onBlur={() => !isConflict && save({ title: opened })}
        className="h-8 w-full rounded-lg bg-raised px-2 -outline-offset-2"
      />
      <ErrorMessage error={change.error} className="p-2" />
      {isConflict && (
        <div className="flex gap-1 px-2 pb-2">
          <Button size="small" onClick={() => save()}>
            Rename anyway
          </Button>
          <Button size="small" variant="ghost" onClick={onDone}>
            Cancel
          </Button>
        </div>
      )}
    </>
  );
}

function takeFocus(element: HTMLElement | null): void {
  element?.focus();
}

function selectAll(input: HTMLInputElement | null): void {
  input?.focus();
  input?.select();
}

function Delete({ chat, isOpen, onClose }: Props & { onClose: () => void }): ReactNode {
  const router = useRouter();
  const remove = useMutation({
    mutationFn: () => request("DELETE /sessions/{id}", { params: { id: chat.id } }),
  });
  const others = useVersions(chat.id, true)?.relatives.length ?? 0;
  const staying =
    others > 0
      ? ` What it has in common with ${pluralize(others, "other version")} stays there.`
      : "";
  return (
    <Confirm
      title="Delete this chat?"
      text={`“${chat.title}” and all its children will be stopped and deleted. This cannot be undone.${staying}`}
      verb="Delete"
      action={remove}
      onDone={() => isOpen && router.replace("/")}
      onClose={onClose}
    />
  );
}
