import { createContext, use } from "react";
import { ownerIdsOf, type Principal } from "@/lib/domain/principal";

/** What the shell offers the pages inside it. */
export interface Workspace {
  principal: Principal;
  /** These two only hide controls. The server decides what is allowed. */
  canWrite: boolean;
  canManage: boolean;
  showDrawer: (shown: boolean) => void;
  showShortcuts: () => void;
  /** Tells the sidebar which chat the page belongs to: a child's address does not say. */
  setOpenChatId: (id: string | null) => void;
}

/** The id of the text field that a shortcut leads to, on a page that has one. */
export const COMPOSER_ID = "composer";

export const WorkspaceContext = createContext<Workspace | null>(null);

export function useWorkspace(): Workspace {
  const workspace = use(WorkspaceContext);
  if (!workspace) throw new Error("This component belongs inside the Shell.");
  return workspace;
}

/** Whether to show the controls that are for a chat's owner. */
export function useOwns({ ownerId }: { ownerId: string }): boolean {
  const { principal, canWrite } = useWorkspace();
  return canWrite && (principal.kind !== "person" || ownerIdsOf(principal).includes(ownerId));
}
