import {
  checkFileSize,
  checkFolderSize,
  MAX_UPLOAD_BYTES,
  someOf,
  type Attachment,
} from "@/lib/domain/attachments";
import { isJsonObject } from "@/lib/domain/json";
import { messageOf, Problem } from "@/lib/domain/problem";
import { request } from "./http";
import type { Picked } from "./picked";
import { inSentences } from "./refusal";

interface Watch {
  signal: AbortSignal;
  /** How much has been sent, from 0 to 1. */
  onProgress: (share: number) => void;
}

/** Rejects with a message that names what was picked. */
export function upload(picked: Picked, watch: Watch): Promise<Attachment> {
  return send(picked, watch).catch((error: unknown) => {
    const name = JSON.stringify(picked.name);
    const why = messageOf(error);
    throw new Error(why.startsWith(name) ? why : `${name} was not attached. ${why}`);
  });
}

/** If this fails, the upload expires by itself. */
export function discardUpload(id: string): void {
  request("DELETE", `/uploads/${id}`).catch(() => {});
}

async function send(picked: Picked, watch: Watch): Promise<Attachment> {
  if (picked.kind === "git") return post("/git", JSON.stringify({ url: picked.url }), watch);
  const query = `?${new URLSearchParams({ name: picked.name })}`;
  if (picked.kind === "file") {
    checkFileSize(picked.name, picked.file.size);
    return post(query, picked.file, watch);
  }
  const { files, passedOver } = await picked.list();
  const leftOut = [...passedOver];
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
  const folder = await post(`/folder${query}`, form, watch);
  if (leftOut.length === 0) return folder;
  return { ...folder, warning: `Left out: ${someOf(leftOut)}. ${folder.warning ?? ""}`.trim() };
}

/** Uses XMLHttpRequest because `fetch` cannot report upload progress. */
function post(path: string, body: XMLHttpRequestBodyInit, watch: Watch): Promise<Attachment> {
  watch.signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open("POST", `/api/uploads${path}`);
    xhr.responseType = "json";
    xhr.upload.onprogress = ({ loaded, total }) => watch.onProgress(total ? loaded / total : 1);
    xhr.onloadend = () => {
      const { status } = xhr;
      const answer: unknown = xhr.response;
      if (status === 201 && answer) return resolve(answer as Attachment);
      if (isJsonObject(answer) && typeof answer.detail === "string") {
        return reject(new Problem(status, inSentences(answer.detail)));
      }
      const why = status
        ? `The server, or a proxy before it, answered with status ${status}.`
        : "Skein cannot be reached, or the file cannot be read.";
      reject(new Problem(502, why));
    };
    watch.signal.addEventListener("abort", () => xhr.abort());
    xhr.send(body);
  });
}
