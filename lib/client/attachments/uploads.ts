import { nanoid } from "nanoid";
import {
  toHttpRequest,
  type AnswerOf,
  type AnyInput,
  type Endpoint,
  type InputOf,
} from "@/lib/api-client/endpoint";
import { IDEMPOTENCY_KEY_HEADER } from "@/lib/api-client/headers";
import {
  checkFileSize,
  checkFolderSize,
  withoutRoom,
  formatShortList,
  type Attachment,
} from "@/lib/domain/attachments";
import { formatBytes } from "@/lib/domain/files";
import { errorMessage, Problem } from "@/lib/util/problem";
import { readRefusal, request } from "../api/http";
import { personHeaders } from "../api/sign-in";
import type { PickedItem } from "./picked-item";

interface UploadOptions {
  signal: AbortSignal;
  maxBytes: number;
  /** How much has been sent, from 0 to 1. */
  onProgress: (share: number) => void;
}

/** Rejects with a message that names what was picked. */
export function upload(picked: PickedItem, options: UploadOptions): Promise<Attachment> {
  return send(picked, options).catch((error: unknown) => {
    const name = JSON.stringify(picked.name);
    const why = errorMessage(error);
    throw new Error(why.startsWith(name) ? why : `${name} was not attached. ${why}`);
  });
}

/** If this fails, the upload expires by itself. */
export function discardUpload(id: string): void {
  request("DELETE /uploads/{id}", { params: { id } }).catch(() => {});
}

async function send(picked: PickedItem, options: UploadOptions): Promise<Attachment> {
  if (picked.kind === "git")
    return post("POST /uploads/git", { body: { url: picked.url } }, options);
  const query = { name: picked.name };
  if (picked.kind === "file") {
    checkFileSize(picked.name, picked.file.size, options.maxBytes);
    return post("POST /uploads", { query, body: picked.file }, options);
  }
  const { files, skipped } = await picked.list();
  const leftOut = [...skipped];
  const form = new FormData();
  const tooLarge = withoutRoom([...files.values()], options.maxBytes);
  let bytes = 0;
  for (const [path, file] of files) {
    if (tooLarge.has(file)) {
      leftOut.push(`${path} (${formatBytes(file.size)}, too large for this folder)`);
      continue;
    }
    checkFolderSize(files.size, (bytes += file.size));
    form.append("file", file, path);
  }
  const folder = await post("POST /uploads/folder", { query, body: form }, options);
  if (leftOut.length === 0) return folder;
  return {
    ...folder,
    warning: `Left out: ${formatShortList(leftOut)}. ${folder.warning ?? ""}`.trim(),
  };
}

/** Tries once more if no answer comes. Both tries have one key, so the server keeps one upload. */
function post<Name extends Extract<Endpoint, `POST /uploads${string}`>>(
  endpoint: Name,
  input: InputOf<Name>,
  options: UploadOptions,
): Promise<AnswerOf<Name>>;
async function post(endpoint: Endpoint, input: AnyInput, options: UploadOptions): Promise<unknown> {
  const { method, url, body } = toHttpRequest(endpoint, input);
  const headers = { ...personHeaders(), [IDEMPOTENCY_KEY_HEADER]: nanoid() };
  // `fetch` cannot report upload progress.
  const attempt = (): Promise<{ status: number; response: unknown }> =>
    new Promise((resolve) => {
      options.signal.throwIfAborted();
      const xhr = new XMLHttpRequest();
      xhr.open(method, url);
      for (const [name, value] of Object.entries(headers)) xhr.setRequestHeader(name, value);
      xhr.responseType = "json";
      xhr.upload.onprogress = ({ loaded, total }) => options.onProgress(total ? loaded / total : 1);
      xhr.onloadend = () => resolve(xhr);
      options.signal.addEventListener("abort", () => xhr.abort());
      xhr.send(body);
    });
  const first = await attempt();
  const { status, response } = first.status === 0 ? await attempt() : first;
  if (status === 201 && response) return response;
  const why = status
    ? `The server, or a proxy before it, answered with status ${status}.`
    : "Skein could not be reached, or the file could not be read.";
  throw readRefusal(status, response) ?? new Problem(502, why);
}
