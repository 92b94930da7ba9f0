import { FolderOpen } from "lucide-react";
import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { usePopup } from "@/components/ui/popups";
import type { FileScope } from "@/lib/client/api/file-urls";

const FilesPanel = dynamic(async () => (await import("./files-panel")).FilesPanel, { ssr: false });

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
