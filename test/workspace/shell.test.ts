import * as fs from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { ROOT } from "@/e2e/support/process";
import { FairSemaphore } from "@/lib/util/fair-semaphore";
import { bundleCommand } from "@/scripts/build.js";
import { onPath } from "@/scripts/test-programs.js";
import { call, done, eventually, gate, labels } from "../engine/harness";
import { startWorkspace } from "./support";

beforeAll(bundleCommand, 60_000);

for (const kind of ["simulated", "real"]) {
  describe.runIf(kind === "simulated" || onPath("bwrap"))(`the ${kind} shell`, () => {
    async function start() {
      const skein = await startWorkspace({ SKEIN_SHELL: kind });
      if (kind === "real") await skein.setMode("automatic");
      return skein;
    }

    test("works on the same files as the file tools", async () => {
      const { sh, invoke, put, onDisk, folder } = await start();
      put({ "in/é.csv": "b,2\na,1\n", "raw.bin": new Uint8Array([0xff, 0, 0x80]) });
      const script = `mkdir -p out/deep && sort in/*.csv | sed 's/a/ä/' > out/deep/sorted.csv
        echo c,3 >> out/deep/sorted.csv; cp -r out copy; mv copy moved; rm -r out
        sed -i s/c,3/c,4/ moved/deep/sorted.csv; cat raw.bin > again.bin; touch in/é.csv
        cat > note.txt <<'END'\n  kept $as is\nEND
        grep -rl b,2 in moved; find moved -type f; ls; cat moved/deep/sorted.csv`;
      expect((await sh(script)).split("\n")).toEqual([
        "in/é.csv",
        "moved/deep/sorted.csv",
        "moved/deep/sorted.csv",
        "again.bin",
        "in",
        "moved",
        "note.txt",
        "raw.bin",
        "ä,1",
        "b,2",
        "c,4",
      ]);
      expect(await sh("echo lost > /dev/null; cat /dev/null")).toBe("[No output]");
      expect(await sh("if then")).toMatch(/^\[Exit code 2\]\nbash: .*syntax error/);
      expect(onDisk("note.txt")).toBe("  kept $as is\n");
      expect([...fs.readFileSync(join(folder, "again.bin"))]).toEqual([0xff, 0, 0x80]);
      expect(await invoke("shell", { command: "echo out; cat none; exit 3" })).toMatchObject({
        isError: true,
        text: expect.stringMatching(/^\[Exit code 3\]\nout\ncat: none: No such file/),
      });
    });

    test("keeps its directory for the session, over a restart, and hands it to children", async () => {
      const { sh, text, put, chat, model, restart, folder } = await start();
      put({ "src/a.txt": "inside" });
      expect(await sh("cd src")).toBe("[The working directory is now /workspace/src]");
      expect(await sh("cd /tmp")).toBe("[The working directory stays /workspace/src]");
      await restart();
      expect(await text("read_file", { path: "a.txt" })).toBe("1\tinside");

      await chat.start("A", { delivery: "caller" });
      await model.answer("A", call("shell", { command: "pwd; cd .." }));
      expect((await model.answer("A", done("Ok."))).toolAnswers[0]).toMatch(/\n\/workspace\/src$/);
      expect(await sh("pwd")).toBe("/workspace/src");

      fs.rmSync(join(folder, "src"), { recursive: true });
      expect(await sh("rm -rf *")).toMatch(/^Nothing was run.* is gone/);
      expect(await sh("pwd")).toBe("/workspace");
    });

    test("sees nothing of the server's environment or files", async () => {
      vi.stubEnv("SKEIN_TEST_SECRET", "the-secret");
      const { sh, data } = await start();
      fs.writeFileSync(join(data, "secret"), "the-secret");
      const output = await sh(
        `env; cat /proc/[0-9]*/environ ${data}/secret ../../../secret; ls ${ROOT} ${data}; echo end`,
      );
      expect(output).toMatch(/^HOME=[^]*^end$/m);
      expect(output).not.toMatch(/the-secret|package\.json|workspaces/);
      vi.unstubAllEnvs();
    });

    test("changes nothing in a read-only chat", async () => {
      const skein = await start();
      skein.put({ "a.txt": "one" });
      await skein.setMode("read-only");
      const attempts = [
        "rm a.txt",
        "mv a.txt b",
        "mkdir d",
        "sed -i s/o/x/ a.txt",
        "echo >> a.txt",
      ];
      await skein.begin("shell", { command: ["cat a.txt", ...attempts].join("\n") });
      if (kind === "real") await skein.approve();
      expect((await skein.finish()).text).toMatch(/read-only/i);
      expect(fs.readdirSync(skein.folder)).toEqual(["a.txt"]);
      expect(skein.onDisk("a.txt")).toBe("one");
    });

    test("is ended by its deadline and by Stop, and works afterwards", async () => {
      const { sh, begin, chat, folder, lastResult } = await start();
      expect(await sh("sleep 100", 1)).toBe("[Ended because it ran past its 1 s.]");
      await begin("shell", { command: "touch begun; sleep 100; touch ended", timeout: 600 });
      await eventually(async () => fs.existsSync(join(folder, "begun"))).toBe(true);
      await chat.stop();
      await eventually(lastResult).toMatchObject({ text: expect.stringMatching(/stop|interr/i) });
      expect(await sh("ls")).toBe("begun");
    });

    test("keeps only so much of a flood of output", async () => {
      const { invoke, put } = await start();
      put({ "big.txt": `${"x".repeat(99)}\n`.repeat(30_000) });
      const { text, notes } = await invoke("shell", { command: "cat big.txt big.txt" });
      expect(text).toMatch(/^\[Ended because it printed more than 4 MB\.\]\nxxx/);
      expect(notes.output!.chars).toBeLessThan(4_000_100);
    });
  });
}

test("the simulated shell has no network, and running out of memory ends only its command", async () => {
  const { sh } = await startWorkspace();
  expect(await sh("type curl wget python3 node sqlite3")).toMatch(/(.*not found\n?){5}/);
  const hoard = 'x=$(printf "%9000000s"); for i in $(seq 500); do declare "v$i=${x^^}$i"; done';
  expect(await sh(hoard)).toBe("[Ended because it needed more than 256 MB of memory.]");
  expect(await sh("echo alive")).toBe("alive");
});

test("children that append to one file from their shells lose no line", async () => {
  const names = labels(12);
  const { chat, onDisk } = await startWorkspace(
    {},
    {
      chat: "Noted.",
      "*": ({ agent, called }) =>
        called.length > 0 ? done("Ok.") : call("shell", { command: `echo ${agent} >> log.txt` }),
    },
  );
  await Promise.all(names.map((name) => chat.start(name)));
  await chat.rests();
  expect(onDisk("log.txt").trim().split("\n").toSorted()).toEqual(names.toSorted());
});

test("of 500 commands only a few run, another chat's go ahead, and a stopped one never runs", async () => {
  const commands = new FairSemaphore<string>(3, 2);
  const held = gate();
  const started: string[] = [];
  const run = (chat: string, signal = new AbortController().signal) =>
    commands.run(chat, signal, () => (started.push(chat), held.pass()));
  const all = [...labels(500).map(() => run("busy")), run("other"), run("third")];
  const stop = new AbortController();
  const stopped = run("stopped", stop.signal);
  stop.abort(new Error("Stopped"));
  await expect(stopped).rejects.toThrow("Stopped");
  expect(started).toEqual(["busy", "busy", "other"]);
  held.open();
  await Promise.all(all);
  expect(started.indexOf("third")).toBe(3);
  expect(started).toHaveLength(502);
});
