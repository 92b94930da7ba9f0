import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { exportItems } from "@/components/shell/export-items";
import { IconButton } from "@/components/ui/button";
import { Menu, usePopup } from "@/components/ui/popups";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";

export function ExportMenu(): ReactNode {
  const { visit } = useLiveSession();
  const sessionId = useLive((state) => state.session.id);
  const [trigger, menu] = usePopup("menu");
  return (
    <>
      <IconButton icon={Download} label="Export the tree" {...trigger} />
      {menu && (
        <Menu
          {...menu}
          label="Export"
          side="bottom"
          groups={[exportItems(sessionId, visit?.token)]}
        />
      )}
    </>
  );
}
