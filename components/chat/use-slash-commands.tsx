import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { isEnter } from "@/components/ui/keyboard";
import { onDemand } from "@/components/ui/on-demand";
import { usePreloaded } from "@/components/ui/use-preloaded";

const load = (): Promise<typeof import("./slash-menu")> => import("./slash-menu");
const SlashMenu = onDemand(async () => (await load()).SlashMenu);

/** A space or a second slash makes it a message, and so does a word that no command begins with. */
const MAY_BE_COMMAND = /^\/[a-z-]{0,20}$/i;

interface Field {
  text: string;
  chatId: string | null;
  clear: () => void;
  send: () => void;
}

interface SlashCommands {
  /** For the text field, while an option is on offer. */
  field: object | undefined;
  takeKey: (event: KeyboardEvent) => boolean;
  menu: ReactNode;
}

export function useSlashCommands({ text, ...composer }: Field): SlashCommands {
  usePreloaded(load);
  const keys = useRef<(event: KeyboardEvent) => boolean>(null);
  const [field, setField] = useState<object>();
  const [dismissed, dismiss] = useState<string>();
  const [entered, enter] = useState<string>();
  if (dismissed !== undefined && dismissed !== text) dismiss(undefined);
  if (entered !== undefined && entered !== text) enter(undefined);
  const isOpen = MAY_BE_COMMAND.test(text) && dismissed === undefined;
  const takeKey = (event: KeyboardEvent): boolean => {
    if (!isOpen) return false;
    if (event.key === "Escape") dismiss(text);
    else if (keys.current) return keys.current(event);
    // The menu has yet to load, and will act on this Enter when it has.
    else if (isEnter(event) && !event.shiftKey) enter(text);
    else return false;
    event.preventDefault();
    return true;
  };
  const menu = isOpen && (
    <SlashMenu
      {...composer}
      query={text.slice(1).toLowerCase()}
      isEntered={entered !== undefined}
      keys={keys}
      onActive={setField}
    />
  );
  return { field: isOpen ? field : undefined, takeKey, menu };
}
