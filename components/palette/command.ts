import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export interface PaletteCommand {
  key: string;
  icon: LucideIcon;
  name: ReactNode;
  /** Its name after a slash in the composer, if it is offered there. */
  slash?: string;
  /** A quiet word at the end of the row. */
  note?: string;
  /** The palette closes once this is done, and shows the reason if it fails. */
  run: () => unknown;
}

export interface CommandGroup {
  title: string;
  commands: PaletteCommand[];
  isLoading?: boolean;
  error?: Error | null;
}
