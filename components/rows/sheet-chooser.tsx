import { useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useRouter } from "next/navigation";
import { type DragEvent, type ReactNode, useRef, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { INPUT_CLASSES } from "@/components/ui/field";
import { Select } from "@/components/ui/select-field";
import { newRunHref } from "@/lib/client/browser/hrefs";
import { addSheet } from "@/lib/client/rows/add-sheet";
import { isSheetPath, SHEET_EXTENSIONS } from "@/lib/client/rows/sheet-paths";

interface Props {
  chatId?: string;
  path?: string;
  /** At the top of the chat's workspace. */
  files: string[];
}

/** Picks one of a chat's sheets or uploads one. The choice goes into the page's address. */
export function SheetChooser({ chatId, path, files }: Props): ReactNode {
  const { maxUploadBytes: maxBytes } = useShell();
  const router = useRouter();
  const input = useRef<HTMLInputElement>(null);
  const [progress, onProgress] = useState(0);
  const add = useMutation({
    mutationFn: (file: File) =>
      addSheet(file, chatId, { signal: new AbortController().signal, maxBytes, onProgress }),
  });
  const take = (file: File | undefined): void => {
    if (!file || add.isPending) return;
    onProgress(0);
    add.mutate(file, {
      onSuccess: (added) => router.replace(newRunHref(added.chatId, added.path)),
    });
  };
  const onDrag = (event: DragEvent): void => {
    event.preventDefault();
    if (event.type === "drop") take(event.dataTransfer.files[0]);
  };
  const sheets = [...new Set([...files.filter(isSheetPath), ...(path ? [path] : [])])];
  const options = sheets.map((name) => [name, name] as const);
  const isBusy = add.isPending || (add.isSuccess && !chatId);
  const state = progress < 1 ? `Uploading ${Math.floor(progress * 100)}%` : "Reading…";

  return (
    <>
      <div
        onDragOver={onDrag}
        onDrop={onDrag}
        className={`flex items-center gap-2 ${sheets.length === 0 ? "flex-col rounded-xl border border-dashed border-edge bg-panel px-4 py-10" : ""}`}
      >
        {sheets.length > 0 && (
          <Select
            aria-label="File"
            options={path ? options : [["", "Choose a file…"], ...options]}
            value={path ?? ""}
            onChange={(chosen) => router.replace(newRunHref(chatId, chosen))}
            className={`min-w-0 ${INPUT_CLASSES}`}
          />
        )}
        <Button
          variant={sheets.length === 0 ? "primary" : "outline"}
          className="h-9"
          disabled={isBusy}
          onClick={() => input.current?.click()}
        >
          <Upload />
          {isBusy ? state : "Upload a sheet"}
        </Button>
        {sheets.length === 0 && (
          <p className="text-center text-xs text-muted">
            Or drop it here. It can be a CSV, TSV, Excel, ODS or JSON Lines file with a header.
          </p>
        )}
        <input
          ref={input}
          hidden
          type="file"
          aria-label="Sheet to upload"
          accept={SHEET_EXTENSIONS.map((extension) => `.${extension}`).join()}
          onChange={({ target }) => {
            take(target.files?.[0]);
            // The same file can then be picked again.
            target.value = "";
          }}
        />
      </div>
      <ErrorMessage error={add.error} />
    </>
  );
}
