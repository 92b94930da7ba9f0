import { Dialog } from "@base-ui/react/dialog";
import { useMutation } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ErrorMessage } from "@/components/ui/callout";
import { BACKDROP_CLASSES, POPUP_CLASSES } from "@/components/ui/popups/classes";
import { useListbox } from "@/components/ui/use-listbox";
import { MAX_TITLE_CHARS } from "@/lib/domain/limits";
import type { PaletteCommand } from "./command";
import { useCommandGroups } from "./commands";

interface Props {
  openChatId: string | null;
  onClose: () => void;
}

export function Palette({ openChatId, onClose }: Props): ReactNode {
  const [typed, setTyped] = useState("");
  const query = typed.trim();
  const groups = useCommandGroups(query, openChatId);
  const commands = groups.flatMap((group) => group.commands);
  const running = useMutation({
    mutationFn: async (command: PaletteCommand) => command.run(),
    onSuccess: onClose,
  });
  const options = useListbox(query, commands.length, (index) => running.mutate(commands[index]!));
  const error = running.error ?? groups.find((group) => group.error)?.error ?? null;
  const isLoading = groups.some((group) => group.isLoading);

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className={BACKDROP_CLASSES} />
        <Dialog.Popup
          aria-label="Command palette"
          className={`fixed inset-x-3 top-3 mx-auto flex max-h-[min(32rem,80dvh)] max-w-xl flex-col md:top-[12dvh] ${POPUP_CLASSES}`}
        >
          <div className="flex shrink-0 items-center gap-2 border-b px-4">
            <Search className="text-muted" />
            <input
              {...options.field}
              role="combobox"
              aria-controls={options.list.id}
              aria-expanded={commands.length > 0}
              aria-label="Search chats and commands"
              placeholder="Search chats and commands"
              maxLength={MAX_TITLE_CHARS}
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
              onKeyDown={options.handleKey}
              className="h-12 min-w-0 flex-1 text-base outline-none"
            />
          </div>
          <div {...options.list} aria-label="Results" className="overflow-y-auto not-empty:p-2">
            {groups
              .filter((group) => group.commands.length > 0)
              .map((group) => (
                <fieldset key={group.title} className="min-w-0 not-first:mt-2">
                  <legend className="px-2 py-1 text-xs font-medium text-muted">
                    {group.title}
                  </legend>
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
            {commands.length === 0 && !error && (isLoading ? "Searching…" : "Nothing matches.")}
          </output>
          <ErrorMessage error={error} className="p-4" />
          <Dialog.Close className="sr-only">Close</Dialog.Close>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
