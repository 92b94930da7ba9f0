import { FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { onDemand } from "@/components/ui/on-demand";
import { usePopup } from "@/components/ui/popups";
import type { FileScope } from "@/lib/client/api/file-urls";
import { useLive } from "@/lib/client/live/use-live";

const FilesPanel = onDemand(async () => (await import("./files-panel")).FilesPanel);

/** Opens a file as it is now, to read or download. */
export function OpenFileButton({
  path,
  sessionId,
}: {
  path: string;
  sessionId?: string;
}): ReactNode {
  const pageId = useLive(({ session }) => session.id);
  const [trigger, popup] = usePopup("dialog");
  return (
    <>
      <Button size="small" className="self-start" {...trigger}>
        <FolderOpen />
        Open the file
      </Button>
      {popup && <FilesPanel of={{ sessionId: sessionId ?? pageId }} startsAt={path} {...popup} />}
    </>
  );
}

export function FilesButton(of: FileScope): ReactNode {
  const [trigger, popup] = usePopup("dialog");
  return (
    <>
      <Button variant="ghost" size="small" {...trigger}>
        <FolderOpen />
        <span className="max-sm:sr-only">Files</span>
      </Button>
      {popup && <FilesPanel of={of} {...popup} />}
    </>
  );
}
