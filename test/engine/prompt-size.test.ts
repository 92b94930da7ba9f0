import { expect, test } from "vitest";
import { tempFolder } from "@/e2e/support/process";
import { parseSettings } from "@/lib/platform/node/settings";
import { startWeb } from "../web/support";
import { sandbox } from "../workflows/support";
import { workspacesIn } from "../workspace/open";
import { delegate, type Request } from "./harness";

/** All that comes before the person's message or the task, at four characters a token. */
function fixedTokens({ body }: Request) {
  const fixed = [body.tools, ...body.messages.slice(0, -1)];
  return fixed.reduce((sum, part) => sum + Math.round(JSON.stringify(part).length / 4), 0);
}

test("with every built-in tool, the fixed prompts stay within their budgets", async () => {
  const settings = parseSettings({ SKEIN_DATA: tempFolder(), SKEIN_SHELL: "simulated" });
  const { chat, model } = await startWeb({
    harness: {
      deps: (store) => ({ sandbox, tools: workspacesIn(settings, store).tools }),
    },
  });
  await chat.send("Go");
  const parent = await model.answer("chat", delegate("A"));
  const child = await model.next("A");
  expect(child.tools).toEqual(expect.arrayContaining(["read_file", "shell", "web_fetch"]));
  expect(parent.tools).toEqual(expect.arrayContaining([...child.tools, "delegate", "workflow"]));

  expect(fixedTokens(parent)).toBeLessThanOrEqual(3_200);
  expect(fixedTokens(child)).toBeLessThanOrEqual(1_380);
  // Providers cache nothing shorter, so a child with less would cost more.
  expect(fixedTokens(child)).toBeGreaterThanOrEqual(1_024);
});
