import {
  CheckCheck,
  Download,
  Keyboard,
  MessageSquare,
  Settings,
  SquarePen,
  Table2,
} from "lucide-react";
import { useRouter } from "next/navigation";
import { settingsPagesFor } from "@/components/settings/frame";
import { themeItems } from "@/components/shell/account-menu";
import { shelfOptions } from "@/components/shell/shelf-options";
import { useShell } from "@/components/shell/shell-context";
import { markChat, useListedChats, useMatchingChats, useShelf } from "@/lib/client/api/chats";
import { downloadExport } from "@/lib/client/api/export";
import { listedChatHref, newRunHref } from "@/lib/client/browser/hrefs";
import type { ListedChat } from "@/lib/domain/chats";
import { containsAllWords } from "@/lib/util/fold-text";
import type { PaletteCommand, CommandGroup } from "./command";
import { useMessageCommands } from "./message-commands";

const MAX_CHATS = 7;

/** All that the palette offers for a query, in order. A new source is one more hook in this list. */
export function useCommandGroups(query: string, openChatId: string | null): CommandGroup[] {
  return [
    useChatCommands(query),
    useActions(query, openChatId),
    useSettings(query),
    useMessageCommands(query),
  ];
}

/** Those of the same commands that the composer offers after a slash. */
export function useCommandsWithSlash(openChatId: string | null): PaletteCommand[] {
  const groups = [useActions("", openChatId), useSettings("")];
  return groups.flatMap(({ commands }) => commands).filter(({ slash }) => slash !== undefined);
}

function useChatCommands(query: string): CommandGroup {
  const router = useRouter();
  const { chats = [], isLoading, error } = useMatchingChats(query, "titles");
  const commands = chats
    // Until the answer comes, the last query's chats are still among them.
    .filter(({ title }) => !isLoading || containsAllWords(title, query))
    .slice(0, MAX_CHATS)
    .map((chat) => ({
      key: chat.id,
      icon: MessageSquare,
      name: chat.title,
      note: chat.shelf === "archived" ? "Archived" : chat.unread ? "Unread" : undefined,
      run: () => router.push(listedChatHref(chat)),
    }));
  return { title: "Chats", commands, isLoading, error };
}

function useActions(query: string, openChatId: string | null): CommandGroup {
  const { canWrite, showShortcuts } = useShell();
  const router = useRouter();
  const listed = useListedChats();
  const archived = useShelf("archived").chats ?? [];
  const open = [...listed, ...archived].find(({ id }) => id === openChatId);
  const unread = listed.filter((chat) => chat.unread || chat.mentioned);
  const readAll = (): unknown => Promise.all(unread.map(({ id }) => markChat(id, { read: true })));
  const actions: Action[] = [];
  if (canWrite)
    actions.push({ icon: SquarePen, name: "New chat", slash: "new", run: () => router.push("/") });
  if (open) actions.push(...shelfActions(open));
  if (openChatId) actions.push(...exportActions(openChatId));
  if (canWrite) {
    const run = (): void => router.push(newRunHref(openChatId));
    actions.push({ icon: Table2, name: "Run a task over a sheet", run });
  }
  if (unread.length > 0) actions.push({ icon: CheckCheck, name: "Mark all as read", run: readAll });
  actions.push({
    icon: Keyboard,
    name: "Keyboard shortcuts",
    slash: "shortcuts",
    run: showShortcuts,
  });
  return groupOf("Actions", actions, query);
}

function shelfActions(chat: ListedChat): Action[] {
  return shelfOptions(chat).map(({ icon, name, shelf }) => ({
    icon,
    name: `${name} this chat`,
    slash: name.toLowerCase(),
    run: () => markChat(chat.id, { shelf }),
  }));
}

function exportActions(chatId: string): Action[] {
  return [
    {
      icon: Download,
      name: "Export this chat as Markdown",
      slash: "export",
      run: () => downloadExport(chatId, "markdown"),
    },
    {
      icon: Download,
      name: "Export this chat as JSON",
      slash: "export-json",
      run: () => downloadExport(chatId, "json"),
    },
  ];
}

function useSettings(query: string): CommandGroup {
  const { canManage } = useShell();
  const router = useRouter();
  const pages = settingsPagesFor(canManage).map(({ name, href }) => ({
    icon: Settings,
    name,
    slash: href === "/settings" ? "models" : undefined,
    run: () => router.push(href),
  }));
  const themes = themeItems().map(({ icon, name, theme, onSelect }) => ({
    icon,
    name,
    slash: theme,
    run: onSelect,
  }));
  return groupOf("Settings", [...pages, ...themes], query);
}

type Action = Pick<PaletteCommand, "icon" | "slash" | "run"> & { name: string };

function groupOf(title: string, actions: Action[], query: string): CommandGroup {
  const commands = actions
    .filter(({ name }) => containsAllWords(`${title} ${name}`, query))
    .map((action) => ({ ...action, key: action.name }));
  return { title, commands };
}
