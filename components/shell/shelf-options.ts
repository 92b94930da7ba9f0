import { Archive, ArchiveRestore, type LucideIcon, Pin, PinOff } from "lucide-react";
import type { ChatMarks } from "@/lib/domain/chats";
import type { Shelf } from "@/lib/domain/session";

/** Where a person can put a chat from where it is now. */
export function shelfOptions({
  shelf,
}: ChatMarks): { icon: LucideIcon; name: string; shelf: Shelf }[] {
  return [
    shelf === "pinned"
      ? { icon: PinOff, name: "Unpin", shelf: "recent" }
      : { icon: Pin, name: "Pin", shelf: "pinned" },
    shelf === "archived"
      ? { icon: ArchiveRestore, name: "Unarchive", shelf: "recent" }
      : { icon: Archive, name: "Archive", shelf: "archived" },
  ];
}
