import {
  toHttpRequest,
  type AnswerOf,
  type AnyInput,
  type Endpoint,
  type InputOf,
} from "@/lib/api-client/endpoint";
import {
  checkFileSize,
  checkFolderSize,
  MAX_UPLOAD_BYTES,
  formatShortList,
  type Attachment,
} from "@/lib/domain/attachments";
import { isJsonObject } from "@/lib/util/json";
import { errorMessage, Problem } from "@/lib/util/problem";
import { request } from "../api/http";
import { personHeaders } from "../api/sign-in";
import { humanizeValidationError } from "../api/validation-error";
import type { PickedItem } from "./picked-item";

interface UploadOptions {
  signal: AbortSignal;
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
    checkFileSize(picked.name, picked.file.size);
    return post("POST /uploads", { query, body: picked.file }, options);
  }
  const { files, skipped } = await picked.list();
  const leftOut = [...skipped];
  const form = new FormData();
  let bytes = 0;
  for (const [path, file] of files) {
    if (file.size > MAX_UPLOAD_BYTES) {
      leftOut.push(`${path} (over 25 MB)`);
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

/** Uses XMLHttpRequest because `fetch` cannot report upload progress. */
function post<Name extends Extract<Endpoint, `POST /uploads${string}`>>(
  endpoint: Name,
  input: InputOf<Name>,
  options: UploadOptions,
): Promise<AnswerOf<Name>>;
function post(endpoint: Endpoint, input: AnyInput, options: UploadOptions): Promise<unknown> {
  const { method, url, body } = toHttpRequest(endpoint, input);
  options.signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open(method, url);
    for (const [name, value] of Object.entries(personHeaders())) xhr.setRequestHeader(name, value);
    xhr.responseType = "json";
    xhr.upload.onprogress = ({ loaded, total }) => options.onProgress(total ? loaded / total : 1);
    xhr.onloadend = () => {
      const { status } = xhr;
      const answer: unknown = xhr.response;
      if (status === 201 && answer) return resolve(answer);
      if (isJsonObject(answer) && typeof answer.detail === "string") {
        return reject(new Problem(status, humanizeValidationError(answer.detail)));
      }
      const why = status
        ? `The server, or a proxy before it, answered with status ${status}.`
        : "Skein could not be reached, or the file could not be read.";
      reject(new Problem(502, why));
    };
    options.signal.addEventListener("abort", () => xhr.abort());
    xhr.send(body);
  });
}
