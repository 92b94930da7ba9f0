import { AlertDialog } from "@base-ui/react/alert-dialog";
import type { ReactNode } from "react";
import type { Mutation } from "@/lib/client/api/mutation";
import { Button } from "../button";
import { ErrorMessage } from "../callout";
import { SteadyButton } from "../steady-button";
import { BACKDROP_CLASSES, POPUP_CLASSES } from "./classes";

interface Props {
  title: string;
  text: string;
  /** The name of the button that does it. */
  verb: string;
  /** How that button looks. */
  variant?: "danger" | "primary";
  /** The name of the button that does nothing. */
  refusal?: string;
  /** False while a choice among the `children` leaves nothing to do. */
  isReady?: boolean;
  children?: ReactNode;
  action: Pick<Mutation, "error" | "isPending"> & { mutateAsync: () => Promise<unknown> };
  onDone?: () => void;
  onClose: () => void;
}

/** Asks before something that cannot be taken back, and stays open if the server refuses. */
export function Confirm({
  title,
  text,
  verb,
  variant = "danger",
  refusal = "Cancel",
  isReady = true,
  children,
  action,
  onDone,
  onClose,
}: Props): ReactNode {
  const finish = (): void => {
    onDone?.();
    onClose();
  };
  // What was removed may take this dialog with it, and `mutate` would then call nothing back.
  const confirm = (): void => void action.mutateAsync().then(finish, () => {});
  return (
    <AlertDialog.Root open onOpenChange={onClose}>
      <AlertDialog.Portal>
        <AlertDialog.Backdrop forceRender className={BACKDROP_CLASSES} />
        <AlertDialog.Popup
          className={`fixed inset-x-4 top-1/3 mx-auto max-w-sm p-5 ${POPUP_CLASSES}`}
        >
          <AlertDialog.Title className="text-base font-semibold">{title}</AlertDialog.Title>
          <AlertDialog.Description className="mt-1 text-soft wrap-anywhere">
            {text}
          </AlertDialog.Description>
          {children}
          <ErrorMessage error={action.error} className="mt-3" />
          <div className="mt-5 flex justify-end gap-2">
            <AlertDialog.Close render={<Button />}>{refusal}</AlertDialog.Close>
            <SteadyButton
              variant={variant}
              disabled={!isReady || action.isPending}
              onClick={confirm}
            >
              {verb}
            </SteadyButton>
          </div>
        </AlertDialog.Popup>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}
