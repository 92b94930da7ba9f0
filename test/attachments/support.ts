import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { formOf } from "@/e2e/support/documents";
import { ROOT, tempFolder } from "@/e2e/support/process";
import { OPERATOR, type Principal } from "@/lib/domain/principal";
import { AddressPolicy } from "@/lib/net/address-policy";
import { nodeIntake } from "@/lib/platform/node/attachments/intake";
import { nodeClock } from "@/lib/platform/node/clock";
import { guardedClient } from "@/lib/platform/node/web/send";
import { DiskFileStore } from "@/lib/platform/node/workspace/disk-file-store";
import { Attachments } from "@/lib/services/attachments";
import { UploadReceiver } from "@/lib/services/attachments/upload-receiver";
import type { UploadSource } from "@/lib/services/attachments/upload-source";
import { UploadDraft } from "@/lib/services/attachments/upload-staging";
import { Sessions } from "@/lib/services/sessions";
import { Documents } from "@/lib/tools/documents/documents";
import { newId } from "@/lib/util/ids";
import { documentReader } from "../workspace/open";
import { startWorkspace } from "../workspace/support";

const never = () => new AbortController().signal;
const client = guardedClient(new AddressPolicy(), nodeClock);
/** Shared, so that its workers start once. */
const intake = nodeIntake(ROOT, client);

export function file(name: string, content: string | Uint8Array): UploadSource {
  return { kind: "file", name, chunks: [Buffer.from(content)] };
}

export async function folder(
  name: string,
  files: Parameters<typeof formOf>[0],
): Promise<UploadSource> {
  const body = new Response(formOf(files));
  const type = body.headers.get("content-type")!;
  return { kind: "folder", name, type, chunks: [new Uint8Array(await body.arrayBuffer())] };
}

/** The attachment, with its contents as text. */
export async function prepare(source: UploadSource, using = intake, reader = documentReader) {
  const files = new DiskFileStore(tempFolder());
  const deps = { documents: new Documents(reader, nodeClock, 0), unpackUpload: using };
  const receiver = new UploadReceiver(deps, new UploadDraft(files, "draft"), never());
  const attachment = await receiver.receive(source);
  const [content, picture] = ["content", "picture"].map((part) => join(files.root, "draft", part));
  const inner = attachment.kind === "folder" && fs.readdirSync(content!, { recursive: true });
  const texts = (inner ? inner.map((path) => `/${String(path)}`) : [""])
    .filter((suffix) => fs.statSync(content + suffix).isFile())
    .map((suffix) => [suffix, fs.readFileSync(content + suffix, "utf8")]);
  return {
    ...attachment,
    picture: fs.existsSync(picture!) ? fs.readFileSync(picture!) : undefined,
    contents: Object.fromEntries(texts) as Record<string, string>,
  };
}

export async function startAttachments(options?: Parameters<typeof startWorkspace>[2]) {
  const skein = await startWorkspace({}, {}, options);
  const files = new DiskFileStore(join(skein.data, "workspaces"));
  const bugs: unknown[] = [];
  onTestFinished(() => expect(bugs).toEqual([]));
  function open(clock = nodeClock) {
    const attachments = new Attachments({
      ...skein.engine(),
      database: skein.store().database,
      workspaces: skein.workspaces(),
      log: (...entry) => bugs.push(entry),
      fileStore: files,
      documents: skein.documents(),
      unpackUpload: intake,
      clock,
      newId,
    });
    attachments.startSweeping();
    onTestFinished(() => attachments.close());
    return attachments;
  }
  let attachments = open();
  const upload = async (source: UploadSource, who: Principal = OPERATOR) =>
    (await attachments.upload(who, source, never())).id;
  const sessions = () =>
    new Sessions({ ...skein.engine(), store: skein.store(), newId, attachments });
  const send = (ids: string[], more = {}, to = skein.chat.id) =>
    sessions().send(OPERATOR, to, { text: "", mode: "quiet", attachments: ids, ...more });
  return {
    ...skein,
    upload,
    sessions,
    send,
    attachments: () => attachments,
    /** Call it after the engine has started anew. */
    reopen: (clock = nodeClock) => void (attachments = open(clock)),
    attach: async (...sources: UploadSource[]) =>
      send(await Promise.all(sources.map((s) => upload(s)))),
    names: () => fs.readdirSync(skein.folder).toSorted(),
    staged: () => fs.readdirSync(join(files.root, ".uploads")),
  };
}
