import type { MessagePage } from "@/lib/domain/message";
import type { Child, Session } from "@/lib/domain/session";
import type { Chats } from "./chats";

interface Branch extends Child {
  children: Branch[];
}

interface WholeTree extends Session {
  url: string | null;
  answer: string | null;
  children: Branch[];
}

/** The last thing that the chat's agent said. */
export function answerIn({ messages }: MessagePage): string | null {
  return messages.findLast(({ role, text }) => role === "assistant" && text !== "")?.text ?? null;
}

/** What `--json` prints. */
export async function wholeTree(
  chats: Chats,
  chat: Session,
  answer: string | null,
): Promise<WholeTree> {
  return { ...chat, url: chats.linkTo(chat.id), answer, children: await branches(chats, chat.id) };
}

async function branches(chats: Chats, parentId: string): Promise<Branch[]> {
  const found: Branch[] = [];
  for (const child of (await chats.children(parentId)).children) {
    const children = child.mode === "local" ? await branches(chats, child.id) : [];
    found.push({ ...child, children });
  }
  return found;
}
