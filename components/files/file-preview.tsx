import { EyeOff, File, FileQuestion, Table2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { WordDownload } from "@/components/downloads/word-download";
import { ErrorMessage } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { Markdown } from "@/components/ui/markdown";
import { Skeleton } from "@/components/ui/skeleton";
import { imageHref } from "@/lib/client/api/file-urls";
import { freshHref, type PreviewedFile, usePreview } from "@/lib/client/api/previews";
import { baseName, formatBytes, parentFolder } from "@/lib/domain/files";
import {
  cutNote,
  type FilePreview as Preview,
  PREVIEW_LIMITS,
  type SheetOutline,
} from "@/lib/domain/previews";
import { firstChars, pluralize } from "@/lib/util/text";
import { HtmlFrame } from "./html-frame";
import type { ShownFiles } from "./mention-context";
import { PagePictures } from "./page-pictures";
import { Aside, PreviewTabs, Scroller } from "./preview-tabs";
import { SheetGrid } from "./sheet-grid";

/** Fills a flex column, and scrolls by itself. */
export function FilePreview({ file }: { file: PreviewedFile }): ReactNode {
  const { data: preview, error } = usePreview(file);
  if (error) return <ErrorMessage error={error} className="p-4" />;
  if (!preview) {
    return (
      <div className="p-4">
        <Skeleton label="Loading the file" bars={["h-4 w-2/3", "h-4 w-full", "h-4 w-1/2"]} />
      </div>
    );
  }
  if (preview.size === 0)
    return <EmptyState icon={File} title="Empty file" text="It holds nothing." />;
  return (
    <>
      <Content file={file} preview={preview} />
      {preview.kind !== "none" && <LeftOut notes={preview.leftOut} />}
    </>
  );
}

interface Props {
  file: PreviewedFile;
  preview: Preview;
}

function Content({ file, preview }: Props): ReactNode {
  const withSource = (content: ReactNode, source: string, aside?: ReactNode): ReactNode => (
    <PreviewTabs
      label="Views"
      views={[
        { name: "Preview", content },
        { name: "Source", content: <PlainText text={source} /> },
      ]}
      aside={() => aside}
    />
  );
  const image = <Image key={file.modifiedAt} file={file} preview={preview} />;
  switch (preview.kind) {
    case "none":
      return <NoPreview {...preview} />;
    case "image":
      return image;
    case "svg":
      return withSource(image, preview.text);
    case "text":
      return <PlainText text={preview.text} />;
    case "document":
      return <Formatted text={preview.text} />;
    case "markdown": {
      const files = { folder: parentFolder(file.path) };
      return withSource(
        <Formatted text={preview.text} files={files} />,
        preview.text,
        <WordDownload
          markdown={file}
          files={files}
          title={baseName(file.path).replace(/\.\w+$/, "")}
        >
          DOCX
        </WordDownload>,
      );
    }
    case "html":
      return withSource(
        <HtmlFrame html={preview.text} name={baseName(file.path)} />,
        preview.text,
        <Aside>Runs with no network</Aside>,
      );
    case "pages": {
      const { pages, text } = preview;
      const pictures = <PagePictures file={file} pages={pages} />;
      if (text === undefined) return pictures;
      const views = [
        { name: "Pages", content: pictures },
        { name: "Text", content: <PlainText text={text} /> },
      ];
      return (
        <PreviewTabs
          label="Views"
          views={views}
          aside={() => <Aside>{pluralize(pages, "page")}</Aside>}
        />
      );
    }
    case "sheets":
      return <Sheets file={file} sheets={preview.sheets} />;
  }
}

function Image({ file, preview }: Props): ReactNode {
  const [isBroken, setBroken] = useState(false);
  if (isBroken) return <NoPreview size={preview.size} leftOut={["The image is damaged."]} />;
  return (
    <div className="flex min-h-0 flex-1 items-center justify-center p-4">
      {/* oxlint-disable-next-line nextjs/no-img-element -- Next's optimiser has no right to the file. */}
      <img
        src={freshHref(imageHref(file), file)}
        alt={baseName(file.path)}
        onError={() => setBroken(true)}
        // What is transparent was drawn for paper.
        className="max-h-full max-w-full rounded-sm bg-[#fff] object-contain"
      />
    </div>
  );
}

function PlainText({ text }: { text: string }): ReactNode {
  const { textChars } = PREVIEW_LIMITS;
  return (
    <>
      <Scroller>
        <pre className="text-xs/5 whitespace-pre-wrap wrap-anywhere">
          {firstChars(text, textChars)}
        </pre>
      </Scroller>
      {text.length > textChars && <LeftOut notes={[cutNote(textChars, "character")]} />}
    </>
  );
}

function Formatted({ text, files }: { text: string; files?: ShownFiles }): ReactNode {
  return (
    <Scroller>
      <Markdown text={text} files={files} className="mx-auto max-w-3xl py-2 text-base" />
    </Scroller>
  );
}

function Sheets({ file, sheets }: { file: PreviewedFile; sheets: SheetOutline[] }): ReactNode {
  const views = sheets.map((sheet, at) => ({
    name: (
      <>
        <bdi>{sheet.name}</bdi>
        {sheet.isHidden && <EyeOff aria-label="hidden" aria-hidden={false} className="size-3.5" />}
      </>
    ),
    content:
      sheet.rows === 0 ? (
        <EmptyState icon={Table2} title="Empty sheet" text="It has no cells." />
      ) : (
        <SheetGrid file={file} sheet={sheet} number={at + 1} />
      ),
  }));
  const countAt = (at: number): ReactNode => {
    const { rows = 0, header = 0 } = sheets[at] ?? {};
    return <Aside>{pluralize(rows - header, "row")}</Aside>;
  };
  const first = Math.max(
    0,
    sheets.findIndex(({ isHidden }) => !isHidden),
  );
  return <PreviewTabs label="Sheets" views={views} first={first} aside={countAt} />;
}

function LeftOut({ notes }: { notes: string[] }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <p
      role="note"
      className="shrink-0 border-t bg-panel px-4 py-2 text-xs text-muted wrap-anywhere"
    >
      {notes.join(" ")}
    </p>
  );
}

function NoPreview({ size, leftOut }: Pick<Preview, "size" | "leftOut">): ReactNode {
  const way = `Download it (${formatBytes(size)}) to open it in another program.`;
  return <EmptyState icon={FileQuestion} title="No preview" text={[...leftOut, way].join(" ")} />;
}
