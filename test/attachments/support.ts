import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { formOf } from "@/e2e/support/documents";
import { ROOT } from "@/e2e/support/process";
import { OPERATOR, type Principal } from "@/lib/domain/principal";
import { AddressPolicy } from "@/lib/net/address-policy";
import { nodeIntake } from "@/lib/platform/node/attachments/intake";
import { nodeClock } from "@/lib/platform/node/clock";
import { guardedClient } from "@/lib/platform/node/web/send";
import { DiskFileStore } from "@/lib/platform/node/workspace/disk-file-store";
import { Attachments } from "@/lib/services/attachments";
import type { UploadSource } from "@/lib/services/attachments/prepare-upload";
import { Sessions } from "@/lib/services/sessions";
import { newId } from "@/lib/util/ids";
import { startWorkspace } from "../workspace/support";

const never = () => new AbortController().signal;
export const client = guardedClient(new AddressPolicy(), nodeClock);
/** Shared, so that its workers start once. */
const intake = nodeIntake(ROOT, client);

export function file(name: string, content: string | Uint8Array): UploadSource {
  return { kind: "file", name, bytes: new Uint8Array(Buffer.from(content)) };
}

export async function folder(
  name: string,
  files: Parameters<typeof formOf>[0],
): Promise<UploadSource> {
  const body = new Response(formOf(files));
  const type = body.headers.get("content-type")!;
  return { kind: "folder", name, type, bytes: new Uint8Array(await body.arrayBuffer()) };
}

/** The attachment, with its contents as text. */
export async function prepare(source: UploadSource, using = intake) {
  const { attachment, contents, picture } = await using(source, never());
  const texts = [...contents].map(([suffix, bytes]) => [suffix, Buffer.from(bytes).toString()]);
  return { ...attachment, picture, contents: Object.fromEntries(texts) as Record<string, string> };
}

export async function startAttachments() {
  const skein = await startWorkspace();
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
      prepareUpload: intake,
      clock,
      newId,
    });
    attachments.startSweeping();
    onTestFinished(() => attachments.close());
    return attachments;
  }
  let attachments = open();
  const upload = async (source: UploadSource, who: Principal = OPERATOR) =>
    (await attachments.upload(who, async () => source, never())).id;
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
