import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { saveFile } from "@/lib/client/downloads/save-file";
import { DownloadButton, useDownload } from "./download-button";
import { Menu, usePopup } from "./popups";

export interface DownloadChoice {
  icon: LucideIcon;
  name: string;
  make: () => Promise<File>;
}

/** The formats in which the browser can save something. */
export function DownloadMenu({
  label,
  choices,
}: {
  label: string;
  choices: DownloadChoice[];
}): ReactNode {
  const [trigger, menu] = usePopup("menu");
  const [state, start] = useDownload();
  const items = choices.map(({ make, ...item }) => ({
    ...item,
    onSelect: () => start(() => make().then(saveFile)),
  }));
  return (
    <>
      <DownloadButton label={label} state={state} {...trigger} />
      {menu && <Menu {...menu} label={label} side="bottom" groups={[items]} />}
    </>
  );
}
