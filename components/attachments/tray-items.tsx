import { X } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { ErrorMessage } from "@/components/ui/callout";
import { SteadyButton } from "@/components/ui/steady-button";
import type { AttachmentTray, TrayItem } from "@/lib/client/attachments/attachment-tray";
import { useExternalStore } from "@/lib/client/state/use-external-store";
import { formatAttachmentSize } from "@/lib/domain/attachments";
import { CHIP_CLASSES, ChipContent, AttachmentWarnings } from "./chip";

const THUMBNAIL_PIXELS = 96;

/** What will go with the message, above its text. */
export function TrayItems({ tray }: { tray: AttachmentTray }): ReactNode {
  const items = useExternalStore(tray, (state) => state.items);
  const errors = useExternalStore(tray, (state) => state.errors);
  return (
    <div className="flex flex-col gap-2 px-2 pt-2">
      <ul
        aria-label="Attachments"
        className="flex max-h-31 flex-wrap gap-1.5 overflow-y-auto empty:hidden"
      >
        {items.map((item) => (
          <Item key={item.key} item={item} onRemove={() => tray.remove(item)} />
        ))}
      </ul>
      <div
        aria-live="polite"
        className="flex max-h-24 flex-col gap-1 overflow-y-auto px-2 empty:hidden"
      >
        {errors.map((error, index) => (
          <ErrorMessage key={index} error={new Error(error)} />
        ))}
        <AttachmentWarnings
          attachments={items.flatMap(({ attachment }) => attachment ?? [])}
          className=""
        />
      </div>
    </div>
  );
}

function Item({ item, onRemove }: { item: TrayItem; onRemove: () => void }): ReactNode {
  const { picked, attachment, progress = 0 } = item;
  const name = attachment?.name ?? picked?.name ?? "";
  return (
    <li className={CHIP_CLASSES} aria-busy={!attachment}>
      <ChipContent
        kind={attachment?.kind ?? (picked?.kind === "file" ? "file" : "folder")}
        name={name}
        detail={attachment ? formatAttachmentSize(attachment) : progressLabel(item)}
        hasWarning={attachment?.warning !== undefined}
        picture={
          attachment?.kind === "image" && picked?.kind === "file" ? (
            <Thumbnail file={picked.file} />
          ) : undefined
        }
      />
      <SteadyButton
        variant="ghost"
        size="small"
        className="max-sm:-ms-2 max-sm:px-1"
        aria-label={`Remove ${name}`}
        onClick={onRemove}
      >
        <X />
      </SteadyButton>
      {!attachment && (
        <span
          className={`absolute start-0 bottom-0 h-0.5 bg-accent transition-[width] ${progress === 1 ? "animate-pulse" : ""}`}
          style={{ width: `${progress * 100}%` }}
        />
      )}
    </li>
  );
}

function progressLabel({ picked, progress }: TrayItem): string {
  if (progress === undefined) return "Waiting";
  if (picked?.kind === "git") return "Cloning…";
  return progress === 1 ? "Reading…" : `Uploading ${Math.floor(progress * 100)}%`;
}

/** On a canvas, since the page's policy allows no image from a `blob:` address. */
function Thumbnail({ file }: { file: File }): ReactNode {
  const draw = useCallback(
    (canvas: HTMLCanvasElement | null) => {
      if (!canvas) return;
      createImageBitmap(file, { resizeHeight: THUMBNAIL_PIXELS, resizeQuality: "medium" }).then(
        (bitmap) => {
          [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
          canvas.getContext("2d")!.drawImage(bitmap, 0, 0);
        },
        // The chip is shown without a thumbnail.
        () => {},
      );
    },
    [file],
  );
  return <canvas ref={draw} className="size-8 object-cover" />;
}
