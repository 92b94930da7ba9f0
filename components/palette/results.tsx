import { useMutation } from "@tanstack/react-query";
import {
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
} from "react";
import { ErrorMessage } from "@/components/ui/callout";
import { useListbox } from "@/components/ui/use-listbox";
import type { PaletteCommand } from "./command";
import { useCommandGroups } from "./commands";

interface Props {
  query: string;
  openChatId: string | null;
  /** Enter was pressed before the results were there. */
  isEntered: boolean;
  keys: Ref<(event: KeyboardEvent) => boolean>;
  /** Called with the attributes by which the text field names the active option. */
  onActive: (field: object) => void;
  onClose: () => void;
}

export function PaletteResults(props: Props): ReactNode {
  const { query, openChatId, isEntered, keys, onActive, onClose } = props;
  const groups = useCommandGroups(query, openChatId);
  const commands = groups.flatMap((group) => group.commands);
  const running = useMutation({
    mutationFn: async (command: PaletteCommand) => command.run(),
    onSuccess: onClose,
  });
  const options = useListbox(query, commands.length, (index) => running.mutate(commands[index]!));
  const error = running.error ?? groups.find((group) => group.error)?.error ?? null;
  const isLoading = groups.some((group) => group.isLoading);
  useImperativeHandle(keys, () => options.handleKey);
  const { "aria-controls": list, "aria-activedescendant": option } = options.field;
  useEffect(() => {
    const isExpanded = option !== undefined;
    onActive({
      "aria-expanded": isExpanded,
      "aria-controls": list,
      "aria-activedescendant": option,
    });
  }, [onActive, list, option]);
  const pickActive = useEffectEvent(() => options.pickActive());
  const hasCommands = commands.length > 0;
  useEffect(() => {
    if (isEntered && hasCommands) pickActive();
  }, [isEntered, hasCommands]);

  return (
    <>
      <div {...options.list} aria-label="Results" className="overflow-y-auto not-empty:p-2">
        {groups
          .filter((group) => group.commands.length > 0)
          .map((group) => (
            <fieldset key={group.title} className="min-w-0 not-first:mt-2">
              <legend className="px-2 py-1 text-xs font-medium text-muted">{group.title}</legend>
              {group.commands.map((command) => (
                <div key={command.key} {...options.option(commands.indexOf(command))}>
                  <command.icon className="text-muted" />
                  <span className="min-w-0 flex-1 truncate">{command.name}</span>
                  {command.note && <span className="text-xs text-muted">{command.note}</span>}
                </div>
              ))}
            </fieldset>
          ))}
      </div>
      <output className="text-center text-muted not-empty:p-6">
        {!hasCommands && !error && (isLoading ? "Searching…" : "Nothing matches.")}
      </output>
      <ErrorMessage error={error} className="p-4" />
    </>
  );
}
