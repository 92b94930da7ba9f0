import { type ReactNode, useEffect, useEffectEvent } from "react";
import { useCommandsWithSlash } from "@/components/palette/commands";
import { type CommandListProps, useCommandList } from "@/components/palette/use-command-list";
import { ErrorMessage } from "@/components/ui/callout";
import { KEYBOARD_SCROLL_PROPS } from "@/components/ui/keyboard";
import { POPUP_CLASSES } from "@/components/ui/popups/classes";

/** Its query is what follows the slash. */
interface Props extends CommandListProps {
  chatId: string | null;
  clear: () => void;
  send: () => void;
}

/** The palette's commands that have a short name, above the composer. */
export function SlashMenu(props: Props): ReactNode {
  const { query, chatId, isEntered, clear, send } = props;
  const commands = useCommandsWithSlash(chatId).filter(({ slash }) => slash!.startsWith(query));
  const [options, error] = useCommandList(commands, props, clear);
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
      <ErrorMessage error={error} className="px-4 pt-1" />
    </>
  );
}
