import { Dialog } from "@base-ui/react/dialog";
import { Table, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "@/components/ui/button";
import { Callout, ErrorMessage } from "@/components/ui/callout";
import { LoopbackWarning } from "@/components/ui/loopback-warning";
import { BACKDROP_CLASSES, POPUP_CLASSES } from "@/components/ui/popups/classes";
import type { AnchorProps } from "@/components/ui/popups/use-popup";
import { useResource } from "@/lib/client/api/resource";
import type { Session } from "@/lib/domain/session";
import {
  parsePreviewToken,
  previewToken,
  sharePath,
  type LinkContentTerms,
} from "@/lib/domain/share-paths";
import { pluralize } from "@/lib/util/text";
import { LinkForm } from "./link-form";
import { LinkList } from "./link-list";

export function ShareDialog({
  session,
  anchor,
  onClose,
}: { session: Session } & AnchorProps): ReactNode {
  const { data: list, error } = useResource("GET /sessions/{id}/shares", {
    params: { id: session.id },
  });
  const [shown, setShown] = useState<LinkContentTerms>({
    detail: "conversation",
    childTranscripts: true,
    comments: false,
    files: [],
  });
  const [newestId, setNewestId] = useState<string | null>(null);
  const isChat = session.parentId === null;
  const token = previewToken(session.id, shown);
  const unpreviewed = shown.files.length - parsePreviewToken(token)!.files.length;
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className={BACKDROP_CLASSES} />
        <Dialog.Popup
          finalFocus={() => anchor}
          className={`fixed inset-2 m-auto flex max-h-200 max-w-5xl flex-col overflow-clip sm:inset-6 ${POPUP_CLASSES}`}
        >
          <header className="flex items-start gap-3 border-b py-3 ps-5 pe-3">
            <div className="min-w-0 flex-1">
              <Dialog.Title className="truncate text-base font-semibold">
                Share “{session.title}”
              </Dialog.Title>
              <Dialog.Description className="text-muted">
                {isChat
                  ? "A read-only link to this chat and its children."
                  : "A read-only link to this child and its own children, and to nothing above it."}
              </Dialog.Description>
            </div>
            <Dialog.Close render={<IconButton icon={X} label="Close" />} />
          </header>
          <div className="min-h-0 flex-1 overflow-y-auto md:grid md:grid-cols-[24rem_minmax(0,1fr)] md:grid-rows-1">
            <div className="relative flex flex-col gap-4 p-5 md:overflow-y-auto">
              {list?.hasRowsRun && (
                <Callout tone="warn" icon={Table}>
                  This includes a run over a sheet’s rows. Its children’s tasks hold those rows’
                  cells, and full detail shows the whole input.
                </Callout>
              )}
              <LinkForm
                sessionId={session.id}
                allowsPublic={list?.publicLinks ?? true}
                shownFiles={list?.shownFiles ?? []}
                shown={shown}
                onShown={setShown}
                onCreated={setNewestId}
              />
              {list && <LoopbackWarning link={list.address} />}
              <ErrorMessage error={error} />
              {!error && (
                <LinkList sessionId={session.id} shares={list?.shares} newestId={newestId} />
              )}
            </div>
            <figure className="flex flex-col gap-2 bg-panel p-5 max-md:h-128 max-md:border-t md:border-s">
              <figcaption className="text-xs font-medium text-muted">
                What a visitor sees
                {unpreviewed > 0 && `, but for ${pluralize(unpreviewed, "more file")}`}
              </figcaption>
              <iframe
                key={token}
                title="Preview of the shared page"
                src={sharePath(token)}
                className="min-h-0 w-full flex-1 rounded-xl border bg-canvas shadow-card"
              />
            </figure>
          </div>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
