import { FileText, Folder, Image, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Attachment } from "@/lib/domain/attachments";

const ICONS = { file: FileText, image: Image, folder: Folder };

export const CHIP_CLASSES =
  "relative flex h-11 w-52 max-w-full items-center gap-2 overflow-hidden rounded-xl border bg-panel ps-1.5 pe-1 text-start max-sm:w-[calc(50%-3px)]";

interface Props {
  kind: Attachment["kind"];
  name: string;
  detail: string;
  hasWarning: boolean;
  /** In place of the icon. */
  picture?: ReactNode;
}

/** What goes inside an element styled with `CHIP_CLASSES`. */
export function ChipContent({ kind, name, detail, hasWarning, picture }: Props): ReactNode {
  const Icon = hasWarning ? TriangleAlert : ICONS[kind];
  return (
    <>
      <span
        className={`grid size-8 shrink-0 place-items-center overflow-hidden rounded-lg ${hasWarning ? "bg-warn/10 text-warn" : "bg-wash text-muted"}`}
      >
        {picture ?? <Icon />}
      </span>
      <span className="min-w-0 flex-1 text-xs">
        <bdi title={name} className="block truncate font-medium">
          {name}
        </bdi>
        <span className="block truncate text-muted tabular-nums">{detail}</span>
      </span>
    </>
  );
}

/** Lists what could not be read from each attachment, since a chip has no room for that. */
export function AttachmentWarnings({
  attachments,
  className,
}: {
  attachments: Attachment[];
  className: string;
}): ReactNode {
  const warned = attachments.filter(({ warning }) => warning);
  if (warned.length === 0) return null;
  return (
    <ul className={`text-xs text-muted wrap-anywhere ${className}`}>
      {warned.map(({ id, name, warning }) => (
        <li key={id}>
          <bdi className="font-medium text-warn">{name}</bdi>: {warning}
        </li>
      ))}
    </ul>
  );
}
