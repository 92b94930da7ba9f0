import type { Attachment } from "@/lib/domain/attachments";
import type { InputMode } from "@/lib/domain/message";
import type { Recipe } from "@/lib/domain/recipes";
import type { NewChat } from "@/lib/domain/requests";

export interface WrittenMessage {
  text: string;
  attachments: Attachment[];
}

export interface AddressedMessage extends WrittenMessage {
  /** Null until the chat that it begins has been made. */
  sessionId: string | null;
  /** The settings of that chat. */
  newChat?: NewChat;
  mode?: InputMode;
  /** A recipe's `@name` at the start of the text starts a child. */
  callsRecipes?: boolean;
}

/** A message in the outbox. */
export interface UnsentMessage extends AddressedMessage {
  /** Every try from every tab is made under this id, so the server stores the message once. */
  id: string;
  order: number;
  /** Why it was not stored. It is not tried again until its writer says so. */
  refusal?: string;
  /** The recipe that it calls, while that waits for the values of its parameters. */
  recipe?: Recipe;
  /** Why this tab's last try failed, if there will be another. */
  delay?: string;
  /** The browser could not store it, so it lasts only as long as this tab. */
  isOnlyInTab?: boolean;
}

export function awaitsWriter({ refusal, recipe }: UnsentMessage): boolean {
  return refusal !== undefined || recipe !== undefined;
}
