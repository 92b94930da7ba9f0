import { type ReactNode, useEffect, useEffectEvent } from "react";
import { ErrorMessage } from "@/components/ui/callout";
import { useCommandGroups } from "./commands";
import { type CommandListProps, useCommandList } from "./use-command-list";

interface Props extends CommandListProps {
  openChatId: string | null;
  onClose: () => void;
}

export function PaletteResults(props: Props): ReactNode {
  const { query, openChatId, isEntered, onClose } = props;
  const groups = useCommandGroups(query, openChatId);
  const commands = groups.flatMap((group) => group.commands);
  const [options, failure] = useCommandList(commands, props, onClose);
  const error = failure ?? groups.find((group) => group.error)?.error ?? null;
  const isLoading = groups.some((group) => group.isLoading);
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
