import { parseArgs } from "node:util";
import { loadDataLocation, loadSettings } from "@/lib/platform/node/settings";
import { printable } from "@/lib/util/printable";
import { isProblem, errorMessage } from "@/lib/util/problem";
import { version } from "@/package.json";
import { backup, restore, type RestoreCommand } from "./backup";
import { EXIT } from "./exit-codes";
import { HELP, usageError } from "./help";
import type { CliProgram } from "./program";
import { resetPassword } from "./reset-password";
import { run, type RunCommand } from "./run";
import { serve } from "./serve";

type CliCommand =
  | { name: "help" | "version" | "serve" }
  | { name: "reset-password"; email: string }
  | { name: "backup"; file: string }
  | ({ name: "restore" } & RestoreCommand)
  | ({ name: "run" } & RunCommand);

/** Carries out the command, and ends the process with its exit code. */
export async function main(args: string[], program: CliProgram): Promise<never> {
  // A reader that has left, as `| head` does, is no reason to abandon work half way.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const code = await runCommand(args, program);
  // `exit` would drop whatever a pipe has not taken yet.
  for (const stream of [process.stdout, process.stderr]) {
    await new Promise((resolve) => stream.write("", resolve));
  }
  process.exit(code);
}

async function runCommand(args: string[], program: CliProgram): Promise<number> {
  try {
    const command = parseCommand(args);
    if (command.name === "run") return await run(command, loadSettings(), program);
    if (command.name === "serve") await serve(loadSettings(), program);
    else if (command.name === "reset-password")
      await resetPassword(command.email, loadSettings(), program);
    else if (command.name === "backup") await backup(command.file, loadDataLocation());
    else if (command.name === "restore") await restore(command, loadDataLocation(), program);
    else console.log(command.name === "version" ? version : HELP);
    return EXIT.done;
  } catch (error) {
    if (!isProblem(error)) throw error;
    console.error(`skein: ${printable(error.message)}`);
    return error.status === 400 ? EXIT.usage : EXIT.failed;
  }
}

function parseCommand(args: string[]): CliCommand {
  const { values, positionals } = parseOptions(args);
  const [name, task, ...extra] = positionals;
  if (values.help || name === "help") return { name: "help" };
  if (values.version) return { name: "version" };
  if (name === "run") {
    if (extra.length > 0) throw usageError("The task must be one argument: put it in quotes.");
    const { json = false, approve = false, recipe, param: params = [] } = values;
    if (params.length > 0 && recipe === undefined) throw usageError("--param needs --recipe.");
    return { name, task, json, approve, recipe, params };
  }
  if (name === "reset-password") {
    if (args.length !== 2 || !task)
      throw usageError("`reset-password` takes one argument: an email.");
    return { name, email: task };
  }
  if (name === "backup" || name === "restore") {
    const keepsAccess = name === "restore" && values["keep-access"] === true;
    if (args.length !== (keepsAccess ? 3 : 2) || !task || task === "-")
      throw usageError(`\`${name}\` takes one argument: a file.`);
    return { name, file: task, keepsAccess };
  }
  if (name !== "serve")
    throw usageError(name ? `There is no command "${name}".` : "Name a command.");
  if (args.length > 1) throw usageError("`serve` takes no arguments: its settings are variables.");
  return { name };
}

const OPTIONS = {
  help: { type: "boolean", short: "h" },
  version: { type: "boolean" },
  json: { type: "boolean" },
  approve: { type: "boolean" },
  "keep-access": { type: "boolean" },
  recipe: { type: "string" },
  param: { type: "string", multiple: true },
} as const;
const SYNTAX = { options: OPTIONS, allowPositionals: true } as const;

function parseOptions(args: string[]): ReturnType<typeof parseArgs<typeof SYNTAX>> {
  try {
    return parseArgs({ args, ...SYNTAX });
  } catch (error) {
    throw usageError(errorMessage(error));
  }
}
