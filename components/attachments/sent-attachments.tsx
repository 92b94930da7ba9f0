import { type ComponentProps, type ReactNode, useState } from "react";
import { FileLink } from "@/components/files/file-link";
import { Button } from "@/components/ui/button";
import {
  attachmentHref,
  fileHref,
  pictureHref,
  zipHref,
  type FileRef,
  type FileScope,
} from "@/lib/client/api/file-urls";
import { formatAttachmentSize, type Attachment } from "@/lib/domain/attachments";
import { CHIP_CLASSES, ChipContent, AttachmentWarnings } from "./chip";

const SHOWN_AT_FIRST = 6;

interface Props {
  attachments: Attachment[];
  of: FileScope;
  isOwn: boolean;
}

/** What came with a message: thumbnails, then a chip for each file or folder. */
export function SentAttachments({ attachments, of, isOwn }: Props): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const images = attachments.filter(({ kind }) => kind === "image");
  const others = attachments.filter(({ kind }) => kind !== "image");
  const shown = showsAll ? others : others.slice(0, SHOWN_AT_FIRST);
  const row = `flex w-full flex-wrap gap-1.5 empty:hidden ${isOwn ? "justify-end" : ""}`;
  return (
    <>
      <div className={row}>
        {images.map(({ id, name, path, digest }) => (
          <Opener
            key={id}
            file={path && digest ? { ...of, path, digest } : undefined}
            href={(digest ? attachmentHref : pictureHref)(of, id)}
            title={name}
            className="rounded-xl"
          >
            {/* oxlint-disable-next-line nextjs/no-img-element -- Next's optimiser would cache it for anyone. */}
            <img
              src={pictureHref(of, id)}
              alt={name}
              loading="lazy"
              decoding="async"
              className="h-28 max-w-56 min-w-16 rounded-xl border bg-panel object-cover"
            />
          </Opener>
        ))}
      </div>
      <div className={row}>
        {shown.map((attachment) => (
          <Chip key={attachment.id} attachment={attachment} of={of} />
        ))}
      </div>
      {shown.length < others.length && (
        <Button variant="ghost" size="small" onClick={() => setShowsAll(true)}>
          Show all {others.length}
        </Button>
      )}
      <AttachmentWarnings attachments={attachments} className="px-1" />
    </>
  );
}

/**
 * A share link is told no digest or path, so there it downloads nothing. What Skein 0.1.0 sent has
 * only a path, and the chip says that its file may have changed.
 */
function Chip({ attachment, of }: { attachment: Attachment; of: FileScope }): ReactNode {
  const { id, kind, name, path, digest, warning } = attachment;
  const href = digest
    ? attachmentHref(of, id)
    : path && (kind === "folder" ? zipHref : fileHref)(of, path);
  return (
    <Opener
      data-testid="attachment"
      file={path && kind !== "folder" ? { ...of, path, digest } : undefined}
      href={href}
      className={`${CHIP_CLASSES} ${href ? "hover:bg-wash" : ""}`}
    >
      <ChipContent
        kind={kind}
        name={path ?? name}
        detail={path && !digest ? "As it is now in Files" : formatAttachmentSize(attachment)}
        hasWarning={warning !== undefined}
      />
    </Opener>
  );
}

/** Opens a file's preview. What has none, such as a folder, is downloaded. */
function Opener({ file, children, ...props }: { file?: FileRef } & ComponentProps<"a">): ReactNode {
  if (file)
    return (
      <FileLink file={file} {...props}>
        {children}
      </FileLink>
    );
  return (
    <a download {...props}>
      {children}
    </a>
  );
}
