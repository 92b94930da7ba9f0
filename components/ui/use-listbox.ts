import { type ComponentProps, type KeyboardEvent, useEffect, useId, useState } from "react";
import { isEnter } from "./keyboard";

interface Listbox {
  /** For the field in which the person types. */
  field: Pick<ComponentProps<"input">, "aria-controls" | "aria-activedescendant">;
  list: ComponentProps<"div">;
  option(index: number): ComponentProps<"div">;
  pickActive(): void;
  /** Whether the key was meant for the list. */
  handleKey: (event: KeyboardEvent) => boolean;
}

/** A list of options that is controlled from a text field. A new `query` starts at the top. */
export function useListbox(query: string, count: number, pick: (index: number) => void): Listbox {
  const id = useId();
  const [chosen, choose] = useState({ query, index: 0 });
  const active = chosen.query === query ? Math.min(chosen.index, count - 1) : 0;
  const activeId = count > 0 ? `${id}-${active}` : undefined;
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  return {
    field: { "aria-controls": activeId && id, "aria-activedescendant": activeId },
    // A press in the list must not take the focus from the field.
    list: { id, role: "listbox", onMouseDown: (event) => event.preventDefault() },
    option: (index) => ({
      id: `${id}-${index}`,
      role: "option",
      "aria-selected": index === active,
      onPointerMove: () => index === active || choose({ query, index }),
      onClick: () => pick(index),
      className:
        "flex min-h-8 cursor-default scroll-my-8 items-center gap-2 rounded-lg px-2 py-1 aria-selected:bg-wash touch:min-h-11",
    }),
    pickActive: () => pick(active),
    handleKey(event) {
      if (count === 0 || event.nativeEvent.isComposing) return false;
      const step = { ArrowDown: 1, ArrowUp: count - 1 }[event.key];
      if (step !== undefined) choose({ query, index: (active + step) % count });
      else if (isEnter(event) && !event.shiftKey) pick(active);
      else return false;
      event.preventDefault();
      return true;
    },
  };
}
