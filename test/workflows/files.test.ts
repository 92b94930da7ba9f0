import { expect, test } from "vitest";
import { BROKEN, done, inTurn } from "../engine/harness";
import { startWorkspace } from "../workspace/support";
import { answerIn, cardOf, runs } from "./support";

const start = (scripts: Parameters<typeof startWorkspace>[1]) =>
  startWorkspace({ SKEIN_SHELL: "simulated" }, scripts);

test("a replay reads what was read then, and writes once", async () => {
  const script = `const text = await readFile("in.txt");
    await writeFile("early.txt", "from the script");
    const { summary } = await ask("A");
    writeFile("out/late.txt", text + summary);
    return text;`;
  const { chat, model, put, onDisk, crash } = await start({ chat: runs(script) });
  put({ "in.txt": "naïve " });
  await chat.send("Go");
  await model.next("A");
  put({ "in.txt": "changed ", "early.txt": "edited" });
  await crash();
  await model.answer("A", done("result"));
  expect((await answerIn(chat)).text).toBe("naïve ");
  expect([onDisk("early.txt"), onDisk("out/late.txt")]).toEqual(["edited", "naïve result"]);
  expect(await cardOf(chat)).toMatchObject({ calls: 1, completed: 1 });
});

test("a call that is refused rejects with its cause", async () => {
  const script = `const why = (call) => call.then(() => "done", (error) => error.message);
    const paths = ["none.txt", "../x", "image.bin", "huge.txt"];
    return Promise.all([...paths.map((path) => why(readFile(path))), why(writeFile("x.txt", ""))]);`;
  const { chat, put, setMode } = await start({ chat: runs(script) });
  put({ "image.bin": new Uint8Array([1, 0, 2, 0, 0, 3]), "huge.txt": "x".repeat(5_000_001) });
  await setMode("read-only");
  await chat.send("Go");
  const causes = [
    "does not exist",
    "outside the workspace",
    "not a text file",
    "limit of 5 MB",
    "read-only",
  ];
  expect(JSON.parse((await answerIn(chat)).text)).toEqual(
    causes.map((cause) => expect.stringContaining(cause)),
  );
});

test("a script has only its agent's rights", async () => {
  const script = `await writeFile("copy.txt", await readFile("in.txt"));`;
  const { chat, put } = await start({ chat: "Noted.", P: runs(script) });
  put({ "in.txt": "text" });
  const child = await chat.start("P", { tools: ["workflow", "read_file"] });
  expect((await answerIn(child)).text).toMatch(
    /writeFile\(\) needs the tool write_file[^]*At line 1/,
  );
});

test("a replay for a retry rewrites its files, but not one that has been changed", async () => {
  const script = `const [result] = await parallel([() => ask("A")]);
    for (const path of ["a.txt", "b.txt"]) await writeFile(path, result.summary ?? "none");`;
  const { chat, put, onDisk } = await start({
    chat: runs(script),
    A: inTurn(BROKEN, done("mended")),
  });
  await chat.send("Go");
  await chat.rests();
  put({ "b.txt": "edited" });
  await (await chat.child("A")).resume();
  await chat.rests();
  expect([onDisk("a.txt"), onDisk("b.txt")]).toEqual(["mended", "edited"]);
  const notice = (await chat.messages("all")).find(({ notes }) => notes.replayed)!;
  expect(notice.text).toMatch(/Not overwritten.*b\.txt/);
});
