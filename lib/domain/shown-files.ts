import { isProblem } from "@/lib/util/problem";
import { extensionOf, resolvePath, type FileSnapshot } from "./files";

export const MAX_SHOWN_FILES = 50;

/** A file that a reply or a result names, as it was when that was written. */
export interface KeptFile extends FileSnapshot {
  /** As the text writes it. */
  address: string;
  /** Its size in pixels, if it is an image that a browser draws. */
  image?: { width: number; height: number };
}

/** A file that a reply or a result names, but cannot show. */
export interface UnavailableFile {
  address: string;
  unavailable: Unavailability;
}

export type ShownFile = KeptFile | UnavailableFile;

/** What people read in the place of such a file. */
export const UNAVAILABILITY_NOTES = {
  missing: "no such file",
  outside: "outside the workspace",
  ambiguous: "several files have this name",
  forbidden: "this agent may not read files",
  "not-kept": "could not be kept",
  "not-shared": "not shared",
};
export type Unavailability = keyof typeof UNAVAILABILITY_NOTES;

/** Why something in a reply could not be shown, in words for its model. */
export interface ReplyFault {
  text: string;
  /** The model could put it right by itself. */
  isMendable: boolean;
}

export function isKept(file: ShownFile): file is KeptFile {
  return "digest" in file;
}

/** What models put before a path, having learnt it in other products. */
const PREFIX = /^(?:(?:sandbox|file|attachment|computer):(?:\/\/)?)?(?:\/mnt\/data\/)?/i;
/** A scheme, a host, or a place in a page. What follows a colon is a line if it is a number. */
const NOT_A_PATH = /^(?:[a-z][a-z\d+.-]*:(?![\d:-]+$)|\/\/|www\.|[#?]|$)/i;
const PLACE_IN_FILE = /(?:[#?].*|:\d[\d:-]*)$/s;
const BARE_HOST = /^[\w.-]+\.(?:com|org|net|io|dev|ai|edu|gov)(?:\/|$)/i;
const OF_WORKSPACE = /^(?:sandbox:|\/workspace\/|\/mnt\/data\/)/i;
/** What people take away. Code, Markdown and pages are as often in a repository or on a site. */
const DOWNLOADS = /^(?:csv|tsv|xlsx|parquet|pdf|docx|pptx|zip|png|jpe?g|gif|webp|svg)$/;

export function isFileAddress(address: string): boolean {
  return !NOT_A_PATH.test(address.replace(PREFIX, ""));
}

/** Whether a link that leads to no file was meant to, unlike `[About](/about)` or `a[i](x)`. */
export function looksLikeFile(address: string): boolean {
  return extensionOf(address.replace(PLACE_IN_FILE, "")) !== "" && !BARE_HOST.test(address);
}

/** Whether a link hands over a file, unlike `[the bug](src/a.ts:12)` or `[help](/help.html)`. */
export function handsOverFile(address: string): boolean {
  return OF_WORKSPACE.test(address) || DOWNLOADS.test(extensionOf(address));
}

/**
 * The workspace paths that a file's address may mean, likeliest first: from the top of the
 * workspace, and then from the folder `cwd`. There are none if it leads outside.
 */
export function pathsMeantBy(address: string, cwd = ""): string[] {
  const written = address.replace(PREFIX, "");
  const spellings = [decoded(written.replace(PLACE_IN_FILE, "")), decoded(written), written];
  const paths = ["", cwd].flatMap((folder) => spellings.flatMap((one) => inside(one, folder)));
  return [...new Set(paths)];
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // Such as "50%.png", where the sign is part of the name.
    return text;
  }
}

function inside(given: string, cwd: string): string[] {
  try {
    return [resolvePath(given, cwd)];
  } catch (error) {
    if (isProblem(error)) return [];
    throw error;
  }
}
