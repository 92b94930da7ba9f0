import type { MessagePage } from "@/lib/domain/message";
import type { RecipeCheck, RecipeFile } from "@/lib/domain/recipes";
import type { NewAnswer, NewChat } from "@/lib/domain/requests";
import type { Child, Session } from "@/lib/domain/session";

/** The operations that `skein run` needs, from an engine in this process or from a server. */
export interface ChatBackend {
  create(chat: NewChat): Promise<Session>;
  /** What will not work on this server as the file says. */
  check(file: RecipeFile): Promise<RecipeCheck>;
  send(id: string, text: string): Promise<unknown>;
  /** The bytes of server-sent events. They end, or fail, if the server goes away. */
  watch(id: string): Promise<ReadableStream<Uint8Array>>;
  /** The newest page of what people see. */
  messages(id: string): Promise<MessagePage>;
  children(id: string): Promise<{ children: Child[] }>;
  answer(id: string, askId: string, answer: NewAnswer): Promise<unknown>;
  stopAll(id: string): Promise<Session>;
  remove(id: string): Promise<unknown>;
  /** Where a browser can open the chat, if anywhere. */
  linkTo(id: string): string | null;
  close(): Promise<void>;
}
