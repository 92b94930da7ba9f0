import { Search, SquarePen } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Refusal } from "@/components/ui/callout";
import { Mark } from "@/components/ui/mark";
import { Skeleton } from "@/components/ui/skeleton";
import { useChats } from "@/lib/client/chats";
import { MAX_TITLE_CHARS } from "@/lib/domain/limits";
import { AccountMenu } from "./account-menu";
import { ChatItem } from "./chat-item";
import { useWorkspace } from "./workspace";

export function Sidebar({ openChatId }: { openChatId: string | null }): ReactNode {
  const { showDrawer } = useWorkspace();
  const [filter, setFilter] = useState("");
  return (
    <div className="flex h-full flex-col">
      <div className="flex h-12 shrink-0 items-center gap-2 px-4 text-base font-semibold tracking-tight">
        <Mark size={20} />
        Skein
      </div>
      <div className="flex flex-col gap-0.5 px-2">
        <Link
          href="/"
          prefetch={false}
          onClick={() => showDrawer(false)}
          className="flex h-8 items-center gap-2 rounded-lg px-2 font-medium hover:bg-wash"
        >
          <SquarePen className="text-soft" />
          New chat
        </Link>
        <div className="relative">
          <Search className="pointer-events-none absolute start-2 top-2 text-muted" />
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
      <nav aria-label="Chats" className="mt-4 min-h-0 flex-1 overflow-y-auto px-2 pb-2">
        <p className="px-2 pb-1.5 text-xs font-medium text-muted">Chats</p>
        <ChatList filter={filter.trim()} openChatId={openChatId} />
      </nav>
      <div className="border-t p-2">
        <AccountMenu />
      </div>
    </div>
  );
}

function ChatList({
  filter,
  openChatId,
}: {
  filter: string;
  openChatId: string | null;
}): ReactNode {
  const { data: chats, error, hasNextPage, fetchNextPage, isFetchingNextPage } = useChats(filter);
  if (!chats && !error) {
    return (
      <Skeleton label="Loading chats" bars={["mx-2 h-5 w-40", "mx-2 h-5 w-48", "mx-2 h-5 w-32"]} />
    );
  }
  return (
    <>
      <ul className="flex flex-col gap-px">
        {chats?.map((chat) => (
          <ChatItem key={chat.id} chat={chat} isOpen={chat.id === openChatId} />
        ))}
      </ul>
      {chats?.length === 0 && (
        <p className="px-2 py-1 text-muted">
          {filter ? "No chat has that in its title." : "Your chats will appear here."}
        </p>
      )}
      {hasNextPage && (
        <Button
          variant="ghost"
          size="small"
          className="mt-1 w-full"
          disabled={isFetchingNextPage}
          onClick={() => void fetchNextPage()}
        >
          Show older chats
        </Button>
      )}
      {!chats && <Refusal error={error} className="px-2 py-1" />}
    </>
  );
}
