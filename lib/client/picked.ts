import { MAX_FOLDER_FILES } from "@/lib/domain/attachments";

/** What a person has chosen to attach. */
export type Picked =
  | { kind: "file"; name: string; file: File }
  | { kind: "folder"; name: string; list: () => Promise<Listing> }
  | { kind: "git"; name: string; url: string };

interface Listing {
  /** By their paths within the folder. */
  files: Map<string, File>;
  passedOver: Set<string>;
}

/** These folders are skipped because they are usually far larger than the project itself. */
const PASSED_OVER = [".git", "node_modules"];

export function pickedFile(file: File): Picked {
  return { kind: "file", name: file.name, file };
}

/** From an input for folders, which gives every file beneath one. */
export function pickedFolder(all: File[]): Picked {
  const listing: Listing = { files: new Map(), passedOver: new Set() };
  for (const file of all) {
    const names = file.webkitRelativePath.split("/").slice(1);
    const passed = names.find((name) => PASSED_OVER.includes(name));
    if (passed) listing.passedOver.add(passed);
    else listing.files.set(names.join("/"), file);
  }
  const name = all[0]?.webkitRelativePath.split("/")[0] ?? "The folder";
  return { kind: "folder", name, list: async () => listing };
}

/** Named by the address's last part, so that a password in it is never drawn. */
export function pickedRepository(url: string): Picked {
  const path = URL.canParse(url) ? new URL(url).pathname : "";
  return { kind: "git", name: /\/([^/@]+?)(\.git)?\/*$/.exec(path)?.[1] ?? "Repository", url };
}

/** Call it during the event: a drop's items cannot be read afterwards. */
export function dropped({ items }: DataTransfer): Picked[] {
  return [...items].flatMap((item): Picked[] => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return [{ kind: "folder", name: entry.name, list: () => walk(entry) }];
    const file = item.getAsFile();
    return file ? [pickedFile(file)] : [];
  });
}

async function walk(top: FileSystemEntry): Promise<Listing> {
  const listing: Listing = { files: new Map(), passedOver: new Set() };
  async function visit(entry: FileSystemEntry): Promise<void> {
    if (entry !== top && PASSED_OVER.includes(entry.name)) {
      listing.passedOver.add(entry.name);
    } else if (entry.isFile) {
      const file = await new Promise<File>((...ends) =>
        (entry as FileSystemFileEntry).file(...ends),
      );
      listing.files.set(entry.fullPath.slice(top.fullPath.length + 1), file);
    } else {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      while (listing.files.size <= MAX_FOLDER_FILES) {
        const batch = await new Promise<FileSystemEntry[]>((...ends) =>
          reader.readEntries(...ends),
        );
        if (batch.length === 0) break;
        await Promise.all(batch.map(visit));
      }
    }
  }
  await visit(top);
  return listing;
}
