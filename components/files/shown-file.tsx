import { ImageOff } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { type FileRef, imageHref } from "@/lib/client/api/file-urls";
import { baseName } from "@/lib/domain/files";
import { UNAVAILABILITY_NOTES, type KeptFile, type ShownFile } from "@/lib/domain/shown-files";
import { FileLink } from "./file-link";
import { boxOf, InsideLink, ShownFilesContext, type MentionProps } from "./mention-context";
import { Placeholder } from "./placeholder";
import { useFileResolver, type ResolvedFile } from "./use-shown-file";

export function ResolvedMention({ address, content, children }: MentionProps): ReactNode {
  const file = useFileResolver()(address);
  if (!file) return children;
  if ("words" in content) return <ShownLink file={file}>{content.words}</ShownLink>;
  return <ShownImage file={file} alt={content.alt} />;
}

/** A link in a reply to a file of the workspace. */
function ShownLink({ file, children }: { file: ResolvedFile; children: ReactNode }): ReactNode {
  if ("unavailable" in file) {
    return (
      <span title={file.address}>
        {children} <span className="text-muted">({UNAVAILABILITY_NOTES[file.unavailable]})</span>
      </span>
    );
  }
  if (use(InsideLink)) return children;
  return (
    <FileLink file={file} title={file.path}>
      <InsideLink value>{children}</InsideLink>
    </FileLink>
  );
}

/** An image in a reply. A file that is no image, or a damaged one, is a link instead. */
function ShownImage({ file, alt }: { file: ResolvedFile; alt: string }): ReactNode {
  const [hasFailed, setHasFailed] = useState(false);
  if ("unavailable" in file) {
    const why = UNAVAILABILITY_NOTES[file.unavailable];
    return (
      <Placeholder icon={ImageOff} name={alt || file.address} why={why} title={file.address} />
    );
  }
  const name = alt || baseName(file.path);
  const isDrawn = !hasFailed && (file.image ?? !file.digest);
  return (
    <ShownLink file={file}>
      {isDrawn ? <Picture file={file} alt={name} onError={() => setHasFailed(true)} /> : name}
    </ShownLink>
  );
}

interface PictureProps {
  file: FileRef & Pick<KeptFile, "image">;
  alt: string;
  onError: () => void;
}

/** In an `img`, an SVG runs and fetches nothing. */
function Picture({ file, alt, onError }: PictureProps): ReactNode {
  const box = file.image && boxOf(file.image);
  // oxlint-disable-next-line nextjs/no-img-element -- Next's optimiser has no right to the file.
  return <img src={imageHref(file)} alt={alt} loading="lazy" style={box} onError={onError} />;
}

/** The files of a text that is itself shown verbatim. */
export function ShownFileList({ files }: { files: ShownFile[] }): ReactNode {
  return (
    <ShownFilesContext value={files}>
      <ul
        aria-label="Its files"
        className="prose flex flex-wrap items-end gap-x-3 [--image-height:6rem]"
      >
        {files.map(({ address }) => (
          <ListedFile key={address} address={address} />
        ))}
      </ul>
    </ShownFilesContext>
  );
}

function ListedFile({ address }: { address: string }): ReactNode {
  const file = useFileResolver()(address);
  if (!file) return null;
  return (
    <li>
      {"unavailable" in file ? (
        <ShownLink file={file}>{address}</ShownLink>
      ) : (
        <ShownImage file={file} alt="" />
      )}
    </li>
  );
}
