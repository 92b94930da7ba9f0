import { FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { onDemand } from "@/components/ui/on-demand";
import { usePopup } from "@/components/ui/popups";
import type { FileScope } from "@/lib/client/api/file-urls";

const FilesPanel = onDemand(async () => (await import("./files-panel")).FilesPanel);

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
