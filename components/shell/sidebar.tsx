import {
  Archive,
  BookOpen,
  ListFilter,
  type LucideIcon,
  Search,
  SquarePen,
  TextSearch,
  Workflow,
} from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { Logo } from "@/components/ui/logo";
import { Skeleton } from "@/components/ui/skeleton";
import { type ChatListResult, useMatchingChats, useShelf } from "@/lib/client/api/chats";
import { searchHref } from "@/lib/client/browser/hrefs";
import { useChatListStore } from "@/lib/client/live/chat-list-store";
import { MAX_TITLE_CHARS } from "@/lib/domain/limits";
import { AccountMenu } from "./account-menu";
import { ChatItem } from "./chat-item";
import { useShell } from "./shell-context";

interface OpenChatProps {
  openChatId: string | null;
}

export function Sidebar({
  openChatId,
  onSearch,
}: OpenChatProps & { onSearch: () => void }): ReactNode {
  const { canWrite } = useShell();
  const isDown = useChatListStore((list) => list.isDown);
  const [filter, setFilter] = useState("");
  return (
    <div className="flex h-full flex-col">
      <div className="flex h-12 shrink-0 items-center gap-2 ps-4 pe-2 text-base font-semibold tracking-tight">
        <Logo size={20} />
        Skein
        <IconButton
          icon={Search}
          label="Search"
          title="Search (Ctrl+K or ⌘K)"
          aria-keyshortcuts="Control+K Meta+K"
          className="ms-auto"
          onClick={onSearch}
        />
      </div>
      <div className="flex flex-col gap-0.5 px-2">
        {canWrite && <PageLink href="/" icon={SquarePen} name="New chat" />}
        <PageLink href={searchHref(filter.trim())} icon={TextSearch} name="Search messages" />
        <PageLink href="/recipes" icon={BookOpen} name="Recipes" />
        <PageLink href="/workflows" icon={Workflow} name="Workflows" />
        <div className="relative">
          <ListFilter className="pointer-events-none absolute inset-y-0 start-2 my-auto text-muted" />
          <input
            type="search"
            aria-label="Filter chats"
            placeholder="Filter chats"
            maxLength={MAX_TITLE_CHARS}
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
            className="h-8 w-full rounded-lg ps-8 pe-2 outline-offset-0 hover:bg-wash focus:bg-raised"
          />
        </div>
      </div>
      <nav
        aria-label="Chats"
        data-stale={isDown || undefined}
        className="relative mt-4 flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-2 pb-2"
      >
        {filter.trim() ? (
          <Matches filter={filter.trim()} openChatId={openChatId} />
        ) : (
          <Shelves openChatId={openChatId} />
        )}
      </nav>
      <div className="border-t p-2">
        <AccountMenu />
      </div>
    </div>
  );
}

function PageLink({
  href,
  icon: Icon,
  name,
}: {
  href: string;
  icon: LucideIcon;
  name: string;
}): ReactNode {
  const { showDrawer } = useShell();
  const isHere = usePathname() === href.split("?")[0];
  return (
    <Link
      href={href}
      prefetch={false}
      aria-current={isHere ? "page" : undefined}
      onClick={() => showDrawer(false)}
      className="flex h-8 items-center gap-2 rounded-lg px-2 font-medium hover:bg-wash aria-[current]:bg-wash touch:h-11"
    >
      <Icon className="text-soft" />
      {name}
    </Link>
  );
}

function Matches({ filter, openChatId }: OpenChatProps & { filter: string }): ReactNode {
  const list = useMatchingChats(filter);
  return <ChatList title="Chats" list={list} empty="No chat matches." openChatId={openChatId} />;
}

function Shelves({ openChatId }: OpenChatProps): ReactNode {
  const pinned = useShelf("pinned");
  const recent = useShelf("recent");
  const [archiveShown, showArchive] = useState(false);
  const hasPinned = Boolean(pinned.chats?.length);
  return (
    <>
      {hasPinned && <ChatList title="Pinned" list={pinned} openChatId={openChatId} />}
      <ChatList
        title="Chats"
        list={recent}
        empty={hasPinned ? "No other chats." : "Your chats will appear here."}
        openChatId={openChatId}
      />
      {archiveShown && <Archived openChatId={openChatId} />}
      <Button
        variant="ghost"
        size="small"
        className="mt-auto self-start"
        onClick={() => showArchive(!archiveShown)}
      >
        <Archive />
        {archiveShown ? "Hide archived" : "Show archived"}
      </Button>
    </>
  );
}

function Archived({ openChatId }: OpenChatProps): ReactNode {
  const list = useShelf("archived");
  return (
    <ChatList title="Archived" list={list} empty="Nothing is archived." openChatId={openChatId} />
  );
}

interface ListProps extends OpenChatProps {
  title: string;
  list: ChatListResult;
  empty?: string;
}

function ChatList({ title, list, empty, openChatId }: ListProps): ReactNode {
  const { chats, error, isLoading, loadOlder } = list;
  return (
    <div>
      <p className="px-2 pb-1.5 text-xs font-medium text-muted">{title}</p>
      {!chats && !error && (
        <Skeleton
          label="Loading chats"
          bars={["mx-2 h-5 w-40", "mx-2 h-5 w-48", "mx-2 h-5 w-32"]}
        />
      )}
      <ul aria-label={title} className="flex flex-col gap-px">
        {chats?.map((chat) => (
          <ChatItem key={chat.id} chat={chat} isOpen={chat.id === openChatId} />
        ))}
      </ul>
      {chats?.length === 0 && <p className="px-2 py-1 text-muted">{empty}</p>}
      {loadOlder && (
        <Button
          variant="ghost"
          size="small"
          className="mt-1 w-full"
          disabled={isLoading}
          onClick={loadOlder}
        >
          Show older chats
        </Button>
      )}
      {!chats && <ErrorMessage error={error} className="px-2 py-1" />}
    </div>
  );
}
