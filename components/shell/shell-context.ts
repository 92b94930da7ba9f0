import { createContext, use } from "react";
import { ownerIdsOf, type Principal } from "@/lib/domain/principal";

/** What the shell offers the pages inside it. */
export interface ShellContextValue {
  principal: Principal;
  /** These two only hide controls. The server decides what is allowed. */
  canWrite: boolean;
  canManage: boolean;
  /** The size of the largest file that this server takes. */
  maxUploadBytes: number;
  showDrawer: (shown: boolean) => void;
  showShortcuts: () => void;
  /** Tells the sidebar which chat the page belongs to: a child's address does not say. */
  setOpenChatId: (id: string | null) => void;
}

/** The id of the text field that a shortcut leads to, on a page that has one. */
export const COMPOSER_ID = "composer";

export const ShellContext = createContext<ShellContextValue | null>(null);

export function useShell(): ShellContextValue {
  const shell = use(ShellContext);
  if (!shell) throw new Error("This component belongs inside the Shell.");
  return shell;
}

/** Whether to show the controls that are for a chat's owner. */
export function useIsOwner({ ownerId }: { ownerId: string }): boolean {
  const { principal, canWrite } = useShell();
  return canWrite && (principal.kind !== "person" || ownerIdsOf(principal).includes(ownerId));
}
