import type { Json } from "@/lib/domain/json";
import { argumentsOf, callsOf, type MessagePage } from "@/lib/domain/message";
import type { Child, Session } from "@/lib/domain/session";
import type { Chats } from "./chats";

interface Branch extends Child {
  children: Branch[];
}

interface WholeTree extends Session {
  url: string | null;
  answer: string | null;
  /** What a recipe's schema asked for. */
  result: Json;
  children: Branch[];
}

/** The last thing that the chat's agent said. */
export function answerIn({ messages }: MessagePage): string | null {
  return messages.findLast(({ role, text }) => role === "assistant" && text !== "")?.text ?? null;
}

/** The last result that a chat handed in under its recipe's schema. */
export function resultIn({ messages }: MessagePage): Json {
  const [accepted] = messages.findLast(({ notes }) => notes.submitted)?.parts ?? [];
  if (accepted?.type !== "tool-result") return null;
  const call = messages
    .flatMap(({ parts }) => callsOf(parts))
    .find(({ id }) => id === accepted.callId);
  return (call && argumentsOf(call)) ?? null;
}

/** What `--json` prints. */
export async function wholeTree(
  chats: Chats,
  chat: Session,
  outcome: Pick<WholeTree, "answer" | "result">,
): Promise<WholeTree> {
  return {
    ...chat,
    url: chats.linkTo(chat.id),
    ...outcome,
    children: await branches(chats, chat.id),
  };
}

async function branches(chats: Chats, parentId: string): Promise<Branch[]> {
  const found: Branch[] = [];
  for (const child of (await chats.children(parentId)).children) {
    const children = child.mode === "local" ? await branches(chats, child.id) : [];
    found.push({ ...child, children });
  }
  return found;
}
