import { FolderOpen } from "lucide-react";
import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { usePopup } from "@/components/ui/popups";
import type { FilesOf } from "@/lib/client/file-addresses";

const FilesPanel = dynamic(async () => (await import("./files-panel")).FilesPanel, { ssr: false });

export function FilesButton(of: FilesOf): ReactNode {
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
