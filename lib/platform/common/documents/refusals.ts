import { formatBytes } from "@/lib/domain/files";
import { isProblem, Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { isWasmTrap } from "@/lib/util/wasm";

export function damaged(cause?: unknown): Problem {
  return new Problem(422, "It is damaged, or was cut short.", { cause });
}

export function locked(): Problem {
  return new Problem(422, "It needs a password. Save a copy without one.");
}

/** WebAssembly ends in the same way for both causes. */
export function trapped(): Problem {
  return new Problem(422, "It is damaged, or reading it needs too much memory.");
}

export function noPicture(): Problem {
  return new Problem(422, "It is neither a PDF nor an image.");
}

export function checkDocumentSize(
  verb: "is" | "unpacks to" | "has a text of",
  bytes: number,
  limit: number,
): void {
  if (bytes <= limit) return;
  const sizes = `${formatBytes(bytes)}, and the limit for reading is ${formatBytes(limit)}`;
  throw new Problem(413, `It ${verb} ${sizes}. Split it into smaller files.`);
}

export function checkPage(page: number, pages: number): void {
  if (Number.isInteger(page) && page >= 1 && page <= pages) return;
  throw new Problem(400, `It has ${pluralize(pages, "page")}, so there is no page ${page}.`);
}

/** Names the cause behind a library's error. A trap goes on to the platform, which must hear of it. */
export function refuse(error: unknown): never {
  if (isProblem(error) || isWasmTrap(error)) throw error;
  const { code } = error as { code?: unknown };
  if (code === "encrypted" || /password/i.test(String(error))) throw locked();
  if (code !== "resourceLimit") throw damaged(error);
  throw new Problem(
    413,
    "It has too many parts, or nests too deeply. Split it into smaller files.",
  );
}
