import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "@/e2e/support/process";
import type { RecipeParameter } from "@/lib/domain/recipes";
import { calls, done } from "../engine/harness";
import { startLibrary } from "./support";

const SAMPLES = join(ROOT, "../shared/recipes");

const valuesOf = (parameters: RecipeParameter[]) =>
  Object.fromEntries(
    parameters
      .filter(({ required }) => required)
      .map(({ key, type, options }) => [
        key,
        options?.[0] ?? (type === "number" ? "1" : type === "boolean" ? "true" : "."),
      ]),
  );

test.skipIf(!existsSync(SAMPLES))(
  "every goose sample imports, and runs with its sub-recipes",
  { timeout: 120_000 },
  async () => {
    const { add, newChat, model } = await startLibrary({
      chat: ({ system, called }) => {
        if (system.startsWith("You are a child")) return done("Done.");
        if (called.length > 0) return "Done.";
        const subs = [...system.matchAll(/^- (\w+): .*?(?:Parameters: (.*))?$/gm)].filter(
          ({ index }) =>
            index > system.indexOf("# Your sub-recipes") && system.includes("# Your sub-recipes"),
        );
        const required = (listed = "") =>
          [...listed.matchAll(/(\w+) \(\w+, required\)/g)].map(([, key]) => [key, "."]);
        return calls(
          ["write_file", { path: "command_review.md", content: "Safe." }],
          ...subs.map(([, recipe, listed]): [string, object] => [
            "delegate",
            { recipe, parameters: Object.fromEntries(required(listed)) },
          ]),
        );
      },
    });
    const files = readdirSync(SAMPLES, { recursive: true, encoding: "utf8" }).filter((name) =>
      /\.(yaml|json)$/.test(name),
    );
    const recipes = [];
    for (const file of files)
      recipes.push(await add(readFileSync(join(SAMPLES, file), "utf8"), basename(file)));

    const statuses = [];
    for (const { id, title, parameters, hasPrompt } of recipes) {
      const chat = await newChat({
        recipe: id,
        parameters: valuesOf(parameters),
        approvals: "automatic",
      });
      if (!hasPrompt) await chat.send("Go.");
      await chat.rests();
      expect(await chat.state(), title).toMatchObject({ status: "idle", error: null });
      statuses.push(...(await chat.statuses()));
    }
    expect(statuses).toEqual(Array(7).fill("completed"));
    expect(
      model.requests().filter(({ system, firstUser }) => /\{\{|\{%/.test(system + firstUser)),
    ).toEqual([]);
  },
);

test("the recipes that ship import with no warning, and start", async () => {
  const { add, newChat } = await startLibrary();
  const folder = join(ROOT, "public/recipes");
  expect(readdirSync(folder)).toHaveLength(3);
  for (const file of readdirSync(folder)) {
    const { id, title, parameters, warnings } = await add(
      readFileSync(join(folder, file), "utf8"),
      file,
    );
    expect(warnings).toEqual([]);
    await (
      await newChat({ recipe: id, parameters: valuesOf(parameters) })
    ).reaches({ title, busy: true });
  }
});
