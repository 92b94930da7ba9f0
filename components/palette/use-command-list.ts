import { useMutation } from "@tanstack/react-query";
import { useEffect, useImperativeHandle, type KeyboardEvent, type Ref } from "react";
import { useListbox } from "@/components/ui/use-listbox";
import type { PaletteCommand } from "./command";

/** What joins a text field to a list of commands that loads after it. */
export interface CommandListProps {
  query: string;
  /** Enter was pressed before the list was there. */
  isEntered: boolean;
  keys: Ref<(event: KeyboardEvent) => boolean>;
  /** Called with the attributes by which the text field names the active option, if there is one. */
  onActive: (field: object | undefined) => void;
}

/** Runs the command that is picked, and then calls `onDone` or gives the reason why it failed. */
export function useCommandList(
  commands: PaletteCommand[],
  { query, keys, onActive }: CommandListProps,
  onDone: () => void,
): [ReturnType<typeof useListbox>, Error | null] {
  const running = useMutation({
    mutationFn: async (command: PaletteCommand) => command.run(),
    onSuccess: onDone,
  });
  const options = useListbox(query, commands.length, (index) => running.mutate(commands[index]!));
  useImperativeHandle(keys, () => options.handleKey);
  const { "aria-controls": list, "aria-activedescendant": option } = options.field;
  useEffect(
    () => onActive(option ? { "aria-controls": list, "aria-activedescendant": option } : undefined),
    [onActive, list, option],
  );
  return [options, running.error];
}
