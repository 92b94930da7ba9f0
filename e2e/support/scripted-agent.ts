import { join } from "node:path";
import { ROOT } from "./process";

/** The entry in skein.json of an external agent that does what `script` says. */
export const SCRIPTED = {
  type: "acp",
  command: process.execPath,
  args: [join(ROOT, "e2e/support/acp-agent.js")],
  readable: [join(ROOT, "node_modules")],
};

export const TRUSTED = { ...SCRIPTED, trusted: true };

type ScriptStep = [name: string, value?: unknown];
export const script = (...steps: ScriptStep[]) => JSON.stringify(steps);
export const FOR_EVER: ScriptStep = ["waitFor", "never"];
