import { useMutation } from "@tanstack/react-query";
import {
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
} from "react";
import type { PaletteCommand } from "@/components/palette/command";
import { useCommandsWithSlash } from "@/components/palette/commands";
import { ErrorMessage } from "@/components/ui/callout";
import { KEYBOARD_SCROLL_PROPS } from "@/components/ui/keyboard";
import { POPUP_CLASSES } from "@/components/ui/popups/classes";
import { useListbox } from "@/components/ui/use-listbox";

interface Props {
  /** What follows the slash. */
  typed: string;
  chatId: string | null;
  /** Enter was pressed before the menu was there. */
  isEntered: boolean;
  keys: Ref<(event: KeyboardEvent) => boolean>;
  /** Called with the attributes by which the text field names the active option. */
  onActive: (field: object) => void;
  clear: () => void;
  send: () => void;
}

/** The palette's commands that have a short name, above the composer. */
export function SlashMenu(props: Props): ReactNode {
  const { typed, chatId, isEntered, keys, onActive, clear, send } = props;
  const commands = useCommandsWithSlash(chatId).filter(({ slash }) => slash!.startsWith(typed));
  const running = useMutation({
    mutationFn: async (command: PaletteCommand) => {
      await command.run();
      clear();
    },
  });
  const options = useListbox(typed, commands.length, (index) => running.mutate(commands[index]!));
  useImperativeHandle(keys, () => options.handleKey);
  const { "aria-controls": list, "aria-activedescendant": option } = options.field;
  useEffect(
    () => onActive(option ? { "aria-controls": list, "aria-activedescendant": option } : {}),
    [onActive, list, option],
  );
  const onEnter = useEffectEvent(() => (commands.length > 0 ? options.pickActive() : send()));
  useEffect(() => {
    if (isEntered) onEnter();
  }, [isEntered]);

  if (commands.length === 0) return null;
  return (
    <>
      <div
        {...options.list}
        {...KEYBOARD_SCROLL_PROPS}
        aria-label="Commands"
        className={`absolute start-2 bottom-full z-10 mb-0.5 max-h-[min(20rem,30dvh)] w-96 max-w-[calc(100%-1rem)] overflow-y-auto p-1 ${POPUP_CLASSES}`}
      >
        {commands.map((command, index) => (
          <div key={command.key} {...options.option(index)}>
            <command.icon className="text-muted" />
            <span className="font-medium">/{command.slash}</span>
            <span className="ms-auto truncate text-xs text-muted">{command.name}</span>
          </div>
        ))}
      </div>
      <ErrorMessage error={running.error} className="px-4 pt-1" />
    </>
  );
}
