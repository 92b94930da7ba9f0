import { defineCommand } from "just-bash";
import type { Bash, CommandNode, PipelineNode, ScriptNode, StatementNode } from "just-bash";
import { assert, required } from "@/lib/util/assert";
import { decodeIfBytes } from "./content";

const PRELUDE = `
shopt -s expand_aliases
alias read='__read ' mapfile='__mapfile ' readarray='__mapfile '
__read() { builtin read "$@"; __decode_read "$?" "$@"; }
__decode_read() {
  case "\${@: -2:1}" in -*a) __decode_array "$1" "\${@: -1}" ;; *) __decode "$@" REPLY ;; esac
}
__mapfile() { builtin mapfile "$@"; __decode_array "$?" "\${@: -1}"; }
__decode_array() {
  [[ \${2-} == [a-zA-Z_]* ]] || set -- "$1" MAPFILE
  eval "__decode_items $1 $2 \\"\\\${$2[@]}\\""
}`;
const READ_GROUP = String.raw`{ \read; __decode_read "$?"; }`;

/**
 * just-bash's `read` and `mapfile` store each byte as a character, which turns `ü` into `Ã¼`. So
 * every script begins with aliases of those names, which decode the variables afterwards.
 */
export function decodeWhatIsRead(bash: Bash): void {
  // Each takes the exit code to pass on.
  bash.registerCommand(
    defineCommand("__decode", async ([exitCode, ...names], { env }) => {
      for (const name of names) {
        const value = env.get(name);
        if (value) env.set(name, decodeIfBytes(value));
      }
      return { stdout: "", stderr: "", exitCode: Number(exitCode) };
    }),
  );
  bash.registerCommand(
    defineCommand("__decode_items", async ([exitCode, name = "", ...items], context) => {
      for (const [at, item] of items.entries()) {
        const text = decodeIfBytes(item);
        if (text !== item) await context.assignShellVariable?.(name, text, String(at));
      }
      return { stdout: "", stderr: "", exitCode: Number(exitCode) };
    }),
  );
  const { statements } = bash.transform(PRELUDE).ast;
  const [group] = commandsOf(bash.transform(READ_GROUP).ast.statements);
  let scripts = 0;
  bash.registerTransformPlugin({
    name: "decode-what-is-read",
    transform({ ast }) {
      // `xargs` and its like run a bare name, and their arguments go to whatever command is first.
      if (scripts++ > 0 && isBareName(ast)) return { ast };
      decodeInPlace(ast, required(group, "the group parses"));
      return { ast: { ...ast, statements: [...statements, ...ast.statements] } };
    },
  });
}

/**
 * Turns `read x` into `{ \read x; __decode_read "$?" x; }`. A function would not move on in a file
 * that `exec` opened, so the alias serves only what this never sees: `eval`, `source` and `./file`.
 */
function decodeInPlace(node: unknown, group: CommandNode): void {
  if (typeof node !== "object" || node === null) return;
  for (const child of Object.values(node)) decodeInPlace(child, group);
  if (!isPipeline(node)) return;
  node.commands = node.commands.map((command) => {
    if (command.type !== "SimpleCommand") return command;
    const [name, ...more] = command.name?.parts ?? [];
    if (name?.type !== "Literal" || name.value !== "read" || more.length > 0) return command;
    const copy = structuredClone(group);
    const [read, decode] = copy.type === "Group" ? commandsOf(copy.body) : [];
    assert(
      read?.type === "SimpleCommand" && decode?.type === "SimpleCommand",
      "the group has both",
    );
    Object.assign(read, { ...command, name: read.name });
    decode.args.push(...command.args);
    return copy;
  });
}

function isPipeline(node: object): node is PipelineNode {
  return "type" in node && node.type === "Pipeline";
}

function commandsOf(statements: StatementNode[]): CommandNode[] {
  return statements.flatMap(({ pipelines }) => pipelines.flatMap(({ commands }) => commands));
}

function isBareName({ statements }: ScriptNode): boolean {
  const [first, ...rest] = commandsOf(statements);
  return rest.length === 0 && first?.type === "SimpleCommand" && first.args.length === 0;
}
