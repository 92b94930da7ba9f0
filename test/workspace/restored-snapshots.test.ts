// The fixture is a backup that release 0.1.0 wrote. Its chat has an attached picture, a picture that
// `read_file` read, and a frozen link with a.txt. All three files were then changed or removed.
import * as fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { ROOT, tempFolder } from "@/e2e/support/process";
import { OPERATOR } from "@/lib/domain/principal";
import { restoreBackup } from "@/lib/platform/node/backup/restore";
import { writeBackup } from "@/lib/platform/node/backup/write";
import { readShares } from "@/lib/store/shares";
import { sha256Hex } from "@/lib/util/digest";
import { startAttachments } from "../attachments/support";

const FIXTURE = join(ROOT, "test/engine/releases/0.1.0-files.tar.gz");
const CHAT = "mmujdCuVkFySAM";
const ATTACHED =
  "iVBORw0KGgoAAAANSUhEUgAAAAQAAAADCAIAAAA7ljmRAAAACXBIWXMAAAPoAAAD6AG1e1JrAAAAEUlEQVQImWP4z8AARwgWOgcA9TEL9UV+YsgAAAAASUVORK5CYII=";
const READ =
  "iVBORw0KGgoAAAANSUhEUgAAAAQAAAADCAIAAAA7ljmRAAAACXBIWXMAAAPoAAAD6AG1e1JrAAAAD0lEQVQImWNgYPiPhHBxAN1JC/W1CReOAAAAAElFTkSuQmCC";

async function startRestored(file: string) {
  const dataFolder = tempFolder();
  let databaseFile = "";
  const skein = await startAttachments({
    async seed(url) {
      fs.writeFileSync((databaseFile = fileURLToPath(url)), "");
      const rest = {
        migrationsFolder: join(ROOT, "drizzle"),
        signal: new AbortController().signal,
      };
      await restoreBackup({ file, dataFolder, databaseFile, keepsAccess: true, ...rest });
    },
  });
  fs.cpSync(join(dataFolder, "workspaces"), join(skein.data, "workspaces"), { recursive: true });
  const chat = skein.session(CHAT);
  const [share] = await readShares(skein.store().database, CHAT);
  const link = { ...share!, kind: "link" as const, files: ["a.txt"] };
  const read = async (reader: any, digest?: string) =>
    Buffer.from(
      await skein.engine().files.read(reader, CHAT, { path: "a.txt", digest }),
    ).toString();

  async function expectWhole() {
    const { id } = (await chat.messages())[0]!.notes.attachments![0]!;
    for (const reader of [OPERATOR, link]) {
      const { bytes } = await skein.attachments().readPicture(reader, CHAT, id);
      expect(Buffer.from(bytes).toString("base64")).toBe(ATTACHED);
    }
    expect([await read(link), await read(OPERATOR)]).toEqual(["as it was frozen", "changed"]);
    await chat.send("Show it.");
    const sent = JSON.stringify((await skein.model.answer("chat", "[it](a.txt)")).body);
    for (const picture of [ATTACHED, READ]) expect(sent).toContain(picture);
    await chat.rests();
  }
  return { ...skein, databaseFile, link, read, expectWhole };
}

test("the pictures and frozen files of 0.1.0 open, come back from a later backup, and are freed", async () => {
  const upgraded = await startRestored(FIXTURE);
  await upgraded.expectWhole();

  const file = join(tempFolder(), "backup.tar.gz");
  const { data: dataFolder, databaseFile } = upgraded;
  await writeBackup({ dataFolder, databaseFile, file, warn: (name) => expect.fail(name) });
  const restored = await startRestored(file);
  expect(await restored.read(OPERATOR, sha256Hex("changed"))).toBe("changed");
  await restored.expectWhole();

  expect(restored.storedSnapshots()).toHaveLength(4);
  await restored.engine().shares.revoke(OPERATOR, restored.link.id);
  expect(restored.storedSnapshots()).toHaveLength(3);
  await restored.chats().remove(OPERATOR, CHAT);
  await restored.workspaces().whenRemovalsDone();
  expect(restored.storedSnapshots()).toEqual([]);
});
