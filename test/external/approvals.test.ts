import { describe, expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { onPath } from "@/scripts/test-programs.js";
import { call, problem } from "../engine/harness";
import { yamlOf } from "../recipes/support";
import { FOR_EVER, script, SCRIPTED, startExternal, TRUSTED } from "./support";

const HELLO = script(["say", "Hello."]);

describe.runIf(onPath("bwrap"))("starting one", () => {
  const start = () => startExternal({ coder: SCRIPTED });
  const asCaller = { provider: "coder", task: HELLO, delivery: "caller" } as const;

  test("through delegate is asked for once, and a refusal makes no child", async () => {
    const { chat, model, asked, answer } = await start();
    await chat.send("Go.");
    await model.answer("chat", call("delegate", { task: HELLO, provider: "coder" }));
    expect(await asked()).toMatchObject({ title: "Start the external agent coder", detail: HELLO });
    await answer({ allow: false });
    const { toolAnswers } = await model.answer(
      "chat",
      call("delegate", { task: HELLO, provider: "coder" }),
    );
    expect(toolAnswers[0]).toMatch(/refused/);
    expect(await chat.children()).toEqual([]);
    await answer({ allow: true });
    await model.answer("chat", "Started.");
    await chat.rests();
    expect(await chat.statuses()).toEqual(["completed"]);
  });

  test("with a recipe shows its whole task, and its response schema is met", async () => {
    const { chat, model, engine, asked, answer } = await start();
    const instructions = script(["say", '{"score":4}']);
    const response = { json_schema: { type: "object", required: ["score"] } };
    const add = (name: string, fields: object) =>
      engine().recipes.add(OPERATOR, {
        name,
        source: yamlOf({ title: name, prompt: "Rate it.", ...fields }),
      });
    const { id } = await add("rate.yaml", { instructions, response });
    await chat.send("Go.");
    await model.answer("chat", call("delegate", { recipe: id, provider: "coder" }));
    await model.answer("chat", "Started.");
    expect((await asked()).detail).toContain(`${instructions}\n\nRate it.`);
    await answer({ allow: true });
    await chat.rests();
    expect(await chat.children()).toMatchObject([{ mode: "external", result: { score: 4 } }]);

    const retry = { max_retries: 1, checks: [{ type: "shell", command: "true" }] };
    const checked = await add("checked.yaml", { retry });
    await expect(chat.start("Checked", { provider: "coder", recipe: checked.id })).rejects.toThrow(
      /^recipe: .*retry/,
    );
  });

  test("from a program waits for a person, with no slot, and through a crash", async () => {
    const skein = await start();
    const refused = await skein.activate("Refused", asCaller);
    await skein.answer({ allow: false, text: "Not now." });
    expect(await refused.result).toMatchObject({
      stopReason: "cancelled",
      error: "A person refused to start it. Not now.",
    });

    const child = skein.childAt((await skein.activate("Allowed", asCaller)).childId);
    await child.reaches({ status: "waiting" });
    expect(skein.engine().inUse()).toEqual({ slots: 0, runtimes: 0 });
    await skein.crash();
    await skein.answer({ reach: "chat" });
    await child.reaches({ status: "completed" });
    expect(await (await skein.activate("Unasked", asCaller)).result).toMatchObject({
      stopReason: "completed",
    });
  });
});

describe("a trusted one", () => {
  const start = () => startExternal({ coder: TRUSTED });

  test("is refused in a read-only chat, and ends when its chat becomes one", async () => {
    const skein = await start();
    const child = await skein.start(script(["say", "On"], FOR_EVER));
    await child.reaches({ tail: "On" });
    await skein.setMode("read-only");
    expect(await child.ends()).toMatchObject({
      status: "cancelled",
      error: expect.stringMatching(/read-only/),
    });
    await expect(skein.start(HELLO)).rejects.toMatchObject(problem(409, /read-only/));
  });

  test("has its requests put to the chat, and waits for each without a slot", async () => {
    const skein = await start();
    const child = await skein.start(script(["ask", "rm"], ["ask", "ls"], ["ask", "cat"]));
    expect(await skein.asked()).toMatchObject({
      asker: { id: child.id, name: "Outside" },
      title: "Run it",
      detail: expect.stringContaining('"command": "rm"'),
    });
    await child.reaches({ status: "waiting" });
    expect(skein.engine().inUse()).toEqual({ slots: 0, runtimes: 1 });
    await skein.answer({ allow: false });
    await skein.answer({ reach: "chat" });
    const summary = "rm: reject_once. ls: allow_once. cat: allow_once. ";
    expect(await child.ends()).toMatchObject({ result: { summary } });
  });

  test("is asked about again once its program or settings change, but not its key", async () => {
    const skein = await start();
    async function askAs(changes: object) {
      skein.configure({ coder: { ...TRUSTED, ...changes } });
      await skein.crash();
      return skein.start(script(["ask", "rm"]));
    }
    for (const changes of [
      {},
      { args: [...TRUSTED.args, "--other"] },
      { env: { BASE_URL: "https://other.example" } },
    ]) {
      const child = await askAs(changes);
      await skein.answer({ reach: "chat" });
      await child.ends();
    }
    const child = await askAs({ env: { API_KEY: "another-key" } });
    expect(await child.ends()).toMatchObject({ result: { summary: "rm: allow_once. " } });
  });

  test("is allowed everything in an automatic chat", async () => {
    const skein = await start();
    await skein.setMode("automatic");
    const child = await skein.start(script(["ask", "rm"]));
    expect(await child.ends()).toMatchObject({ result: { summary: "rm: allow_once. " } });
  });

  test("takes its request back if it exits, or the server crashes, while it waits", async () => {
    const skein = await start();
    const exits = await skein.start(script(["exitOn", "quit"], ["ask", "rm"]));
    await exits.reaches({ status: "waiting" });
    skein.put("quit");
    expect((await exits.ends()).error).toMatch(/exited with code 3/);
    await skein.chat.reaches({ openAsks: 0 });

    const waits = await skein.start(script(["ask", "rm"]));
    await waits.reaches({ status: "waiting" });
    await skein.crash();
    expect(await waits.ends()).toMatchObject({ stopReason: "interrupted" });
    await skein.chat.reaches({ openAsks: 0 });
  });
});
