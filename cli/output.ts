import { argumentsOf, toolCallsOf, type Message, type MessagePage } from "@/lib/domain/message";
import type { Child, Session } from "@/lib/domain/session";
import type { Json } from "@/lib/util/json";
import type { ChatBackend } from "./chat-backend";

interface ChildNode extends Child {
  children: ChildNode[];
}

interface TreeOutput extends Session {
  url: string | null;
  answer: string | null;
  /** What a recipe's schema asked for. */
  result: Json;
  children: ChildNode[];
}

/** The last thing that the chat's agent said, with the reply before it if it only mends that. */
export function finalAnswerOf({ messages }: MessagePage): string | null {
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1);
  const isReply = ({ role, text }: Message): boolean => role === "assistant" && text !== "";
  const last = messages.findLast(isReply);
  const mended = turn.find(
    (one) =>
      one !== last && isReply(one) && one.notes.faults && toolCallsOf(one.parts).length === 0,
  );
  return last ? [mended?.text, last.text].filter(Boolean).join("\n\n") : null;
}

/** The last result that a chat handed in under its recipe's schema. */
export function finalResultOf({ messages }: MessagePage): Json {
  const [accepted] = messages.findLast(({ notes }) => notes.submitted)?.parts ?? [];
  if (accepted?.type !== "tool-result") return null;
  const call = messages
    .flatMap(({ parts }) => toolCallsOf(parts))
    .find(({ id }) => id === accepted.callId);
  return (call && argumentsOf(call)) ?? null;
}

/** What `--json` prints. */
export async function loadTreeOutput(
  backend: ChatBackend,
  chat: Session,
  outcome: Pick<TreeOutput, "answer" | "result">,
): Promise<TreeOutput> {
  return {
    ...chat,
    url: backend.linkTo(chat.id),
    ...outcome,
    children: await loadChildNodes(backend, chat.id),
  };
}

async function loadChildNodes(backend: ChatBackend, parentId: string): Promise<ChildNode[]> {
  const found: ChildNode[] = [];
  for (const child of (await backend.children(parentId)).children) {
    const children = child.mode === "local" ? await loadChildNodes(backend, child.id) : [];
    found.push({ ...child, children });
  }
  return found;
}
