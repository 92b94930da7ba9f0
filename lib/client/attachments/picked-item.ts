import { MAX_FOLDER_FILES } from "@/lib/domain/attachments";

/** What a person has chosen to attach. */
export type PickedItem =
  | { kind: "file"; name: string; file: File }
  | { kind: "folder"; name: string; list: () => Promise<FolderListing> }
  | { kind: "git"; name: string; url: string };

interface FolderListing {
  /** By their paths within the folder. */
  files: Map<string, File>;
  skipped: Set<string>;
}

/** These folders are skipped because they are usually far larger than the project itself. */
const SKIPPED_FOLDERS = [".git", "node_modules"];

export function pickedFile(file: File): PickedItem {
  return { kind: "file", name: file.name, file };
}

/** From an input for folders, which gives every file beneath one. */
export function pickedFolder(all: File[]): PickedItem {
  const listing: FolderListing = { files: new Map(), skipped: new Set() };
  for (const file of all) {
    const names = file.webkitRelativePath.split("/").slice(1);
    const passed = names.find((name) => SKIPPED_FOLDERS.includes(name));
    if (passed) listing.skipped.add(passed);
    else listing.files.set(names.join("/"), file);
  }
  const name = all[0]?.webkitRelativePath.split("/")[0] ?? "The folder";
  return { kind: "folder", name, list: async () => listing };
}

/** Named by the address's last part, so that a password in it is never drawn. */
export function pickedRepository(url: string): PickedItem {
  const path = URL.canParse(url) ? new URL(url).pathname : "";
  return { kind: "git", name: /\/([^/@]+?)(\.git)?\/*$/.exec(path)?.[1] ?? "Repository", url };
}

/** Call it during the event: a drop's items cannot be read afterwards. */
export function pickedFromDrop({ items }: DataTransfer): PickedItem[] {
  return [...items].flatMap((item): PickedItem[] => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return [{ kind: "folder", name: entry.name, list: () => walk(entry) }];
    const file = item.getAsFile();
    return file ? [pickedFile(file)] : [];
  });
}

async function walk(top: FileSystemEntry): Promise<FolderListing> {
  const listing: FolderListing = { files: new Map(), skipped: new Set() };
  async function visit(entry: FileSystemEntry): Promise<void> {
    if (entry !== top && SKIPPED_FOLDERS.includes(entry.name)) {
      listing.skipped.add(entry.name);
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
