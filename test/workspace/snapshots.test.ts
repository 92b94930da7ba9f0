import { expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { newShare } from "@/lib/domain/shares";
import type { Snapshots } from "@/lib/tools/workspace/snapshots";
import { collectBytes } from "@/lib/util/chunks";
import { sha256Hex } from "@/lib/util/digest";
import { problem } from "../engine/harness";
import { startWorkspace } from "./support";

async function start() {
  const skein = await startWorkspace();
  const withSnapshots = <Result>(
    work: (snapshots: Snapshots) => Promise<Result>,
    id = skein.chat.id,
  ) =>
    skein
      .engine()
      .trees.withSession(id, ({ tree }) => work(skein.workspaces().usedBy(tree.root).snapshots));
  return {
    ...skein,
    withSnapshots,
    textOf: async (digest: string, id?: string) =>
      Buffer.from(await withSnapshots((snapshots) => snapshots.read(digest), id)).toString(),
    freeze: (...files: string[]) =>
      skein.engine().shares.create(OPERATOR, skein.chat.id, newShare.parse({ live: false, files })),
    async remove(id: string) {
      await skein.chats().remove(OPERATOR, id);
      await skein.workspaces().whenRemovalsDone();
    },
  };
}

test("equal content is stored once, is read only by chats that hold it, and goes with the last", async () => {
  const skein = await start();
  const long = "0123456789".repeat(250_000);
  const digest = sha256Hex(long);
  skein.put({ "a.txt": long, "in/b.txt": long });
  expect(await skein.withSnapshots((snapshots) => snapshots.take(["a.txt", "in/b.txt"]))).toEqual([
    { path: "a.txt", digest, size: long.length },
    { path: "in/b.txt", digest, size: long.length },
  ]);
  skein.put({ "a.txt": "changed" });
  const other = await skein.newChat();
  await expect(skein.textOf(digest, other.id)).rejects.toMatchObject(problem(404, /not exist/));

  await skein.withSnapshots((from) =>
    skein.withSnapshots((to) => to.inherit(from, [digest]), other.id),
  );
  expect(skein.storedSnapshots()).toEqual([digest]);
  await skein.remove(skein.chat.id);
  const kept = await skein.withSnapshots(
    (snapshots) => collectBytes(snapshots.readChunks(digest)),
    other.id,
  );
  expect(Buffer.from(kept).toString()).toBe(long);
  await skein.remove(other.id);
  expect(skein.storedSnapshots()).toEqual([]);
});

test("revoking a link frees only what nothing else holds, and the next start frees what a crash left", async () => {
  const skein = await start();
  skein.put({ both: "both", one: "one", shown: "shown", lost: "lost" });
  await skein.withSnapshots((snapshots) => snapshots.take(["shown"]));
  const first = await skein.freeze("both", "one", "shown");
  await skein.freeze("both");
  await skein.engine().shares.revoke(OPERATOR, first.id);
  const needed = [sha256Hex("both"), sha256Hex("shown")].toSorted();
  expect(skein.storedSnapshots()).toEqual(needed);

  await skein.withSnapshots((snapshots) => snapshots.take(["lost", "both"], "link:never-stored"));
  await skein.crash();
  await skein.workspaces().whenRemovalsDone();
  expect(skein.storedSnapshots()).toEqual(needed);
});

test("a chat's snapshots are limited, and equal content counts once", async () => {
  const skein = await start();
  skein.put({ a: "a".repeat(60), b: "b".repeat(30), c: "c".repeat(30), twin: "a".repeat(60) });
  await skein.engine().trees.withSession(skein.chat.id, async ({ tree }) => {
    const workspace = skein.workspaces().usedBy(tree.root);
    Object.assign(workspace, { limits: { ...workspace.limits, snapshotBytes: 100 } });
    await workspace.snapshots.take(["a", "twin"]);
    const taking = workspace.snapshots.take(["b", "c"]);
    await expect(taking).rejects.toMatchObject(problem(413, /at most 100 B of snapshots/));
    expect(skein.storedSnapshots()).toHaveLength(1);
    await workspace.snapshots.take(["b", "a"]);
  });
});
