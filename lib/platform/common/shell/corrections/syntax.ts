// Where just-bash would run a script in another sense than bash, and not say so. It shows a plugin
// every script but those of `eval` and `source`.
import type {
  Bash,
  CommandNode,
  ScriptNode,
  SimpleCommandNode,
  StatementNode,
  WordNode,
} from "just-bash";
import { assert } from "@/lib/util/assert";
import { HEX_OR_OCTAL, spellBytes } from "./escapes";
import { Unsupported } from "./options";
import { DECODING_PRELUDE, registerDecoders } from "./read-text";

/** The expansions that just-bash gets right in arithmetic. It takes any other for 0. */
const PLAIN_EXPANSION = /^(#?\w+|#\w+\[[@*]\]|\w+\[[^\]]*\]|\w+:?[-=+?].*)$/s;
const OUTPUT_OPERATOR = /^&?>[>|]?$/;

/** Corrects each script that `bash` runs from now on. */
export function correctSyntax(bash: Bash, halt: AbortController): void {
  registerDecoders(bash, halt);
  const parse = (script: string): StatementNode[] => bash.transform(script).ast.statements;
  const prelude = parse(DECODING_PRELUDE);
  // `&& :` keeps `set -e` from ending the script there.
  const [group, readGroup, condition] = commandsOf(
    parse(String.raw`{ :; }
    { \read && :; __decode_read "$?"; }
    if :; then :; else (exit "$?") && :; fi`),
  );
  const functions = new Set<string>();

  /** Under `set -e`, a failure within `f || g` would end the script. Within `if`, it does not. */
  function asCondition(command: CommandNode): CommandNode {
    const isPlain =
      command.type === "SimpleCommand" && !(command.name && functions.has(literalOf(command.name)));
    if (isPlain || !["SimpleCommand", "Group", "Subshell"].includes(command.type)) return command;
    const copy = structuredClone(condition);
    const tested = copy?.type === "If" && copy.clauses[0]?.condition[0]?.pipelines[0];
    assert(tested, "the condition parses");
    tested.commands = [command];
    return copy;
  }

  function redirectedAsGroup(command: CommandNode): CommandNode {
    const [copy, inner] = copyGroup(group);
    assert(inner, "the group has a command");
    Object.assign(inner, { ...command, redirections: [] });
    return { ...copy, redirections: command.redirections };
  }

  function correctCommand(command: CommandNode): CommandNode {
    // Or `(cd a; ls) > b` would write a/b.
    if (command.type === "Subshell" && command.redirections.length > 0)
      return redirectedAsGroup(command);
    if (command.type !== "SimpleCommand" || !command.name) return command;
    const name = literalOf(command.name);
    if (name === "read") {
      // A function would not move on in a file that `exec` opened, so the alias will not do.
      const [copy, read, , decode] = copyGroup(readGroup);
      assert(read && decode, "the group has both");
      Object.assign(read, { ...command, name: read.name });
      decode.args.push(...command.args);
      return copy;
    }
    // Only a group hands its input to the script.
    if (name === "source" || name === ".") return redirectedAsGroup(command);
    if (!/^\.\.?\/|\/.*\.sh$/.test(name)) return command;
    // Run by `bash`, the file is corrected too.
    const interpreter: WordNode = { type: "Word", parts: [{ type: "Literal", value: "bash" }] };
    return { ...command, name: interpreter, args: [command.name, ...command.args] };
  }

  let scripts = 0;
  bash.registerTransformPlugin({
    name: "correct-syntax",
    transform({ ast }) {
      // `xargs` and its like run a bare name, and their arguments go to whatever command is first.
      if (scripts++ > 0 && isBareName(ast)) return { ast };
      visit(ast, (node) => {
        const refusal = refusalOf(node);
        if (refusal) halt.abort(`bash: ${refusal.message}`);
        if (isFunction(node)) functions.add(node.name);
        if (!isStatement(node)) return;
        for (const pipeline of node.pipelines) {
          const isTested = pipeline.negated || pipeline !== node.pipelines.at(-1);
          pipeline.commands = pipeline.commands.map(correctCommand);
          if (isTested && pipeline.commands.length === 1)
            pipeline.commands = pipeline.commands.map(asCondition);
        }
      });
      const statements = halt.signal.aborted ? [] : [...prelude, ...ast.statements];
      return { ast: { ...ast, statements } };
    },
  });
}

/** Makes `$'\xfc'` mean the byte. Call it before `correctSyntax`. */
export function withQuotedBytes(script: string, bash: Bash): string {
  return script.replace(/\$'(?:\\.|[^'\\])*'/gs, (quoted, at: number) => {
    const spelt = spellBytes(quoted, HEX_OR_OCTAL);
    if (spelt === quoted) return quoted;
    // In a here-document, say, it is only text. There the parser leaves an escape as it is.
    const marked = `${script.slice(0, at + 2)}\\x5f_marked${script.slice(at + 2)}`;
    return JSON.stringify(bash.transform(marked).ast).includes("__marked") ? spelt : quoted;
  });
}

function refusalOf(node: object): Unsupported | undefined {
  if ("type" in node && node.type === "ArithBracedExpansion" && "content" in node) {
    const content = String(node.content);
    if (PLAIN_EXPANSION.test(content)) return undefined;
    return new Unsupported(`\${${content}} in arithmetic`, "Put it in a variable first.");
  }
  if (redirectsAllOutput(node)) return new Unsupported("exec >FILE", "Write { …; } >FILE.");
  if (redirectsAfterCd(node))
    return new Unsupported("cd within a redirected group or loop", "Write ( … ) >FILE.");
  // Not the patterns of `case` and `[[`, which name no files.
  const { args, words, array } = node as Record<string, unknown>;
  const list = args ?? words ?? array;
  const hasFolderGlob =
    Array.isArray(list) &&
    list.some(({ parts = [] }: Partial<WordNode>) => {
      const last = parts.at(-1);
      return (
        last?.type === "Literal" &&
        last.value.endsWith("/") &&
        parts.some(({ type }) => type === "Glob")
      );
    });
  if (!hasFolderGlob) return undefined;
  return new Unsupported("a glob that ends in /", "Use find -maxdepth 1 -type d, or test -d.");
}

/** After that, just-bash sends even what a function or a group writes into a pipe to the file. */
function redirectsAllOutput(node: Partial<CommandNode>): boolean {
  if (node.type !== "SimpleCommand" || !node.name || literalOf(node.name) !== "exec") return false;
  return (node.redirections ?? []).some(
    ({ fd, fdVariable, operator }) =>
      (fd ?? 1) === 1 && !fdVariable && OUTPUT_OPERATOR.test(operator),
  );
}

/** In `{ cd a; ls; } >b`, just-bash would write a/b. */
function redirectsAfterCd(node: Partial<CommandNode>): boolean {
  const writesNearby = (node.redirections ?? []).some(
    ({ operator, target }) =>
      OUTPUT_OPERATOR.test(operator) &&
      target.type === "Word" &&
      !literalOf(target).startsWith("/"),
  );
  return writesNearby && node.type !== "SimpleCommand" && changesDirectory(node);
}

function changesDirectory(node: Partial<CommandNode>): boolean {
  if (node.type === "Subshell") return false;
  if (node.type === "SimpleCommand")
    return !!node.name && /^(cd|pushd)$/.test(literalOf(node.name));
  return Object.values(node).some(
    (part: unknown) => typeof part === "object" && part !== null && changesDirectory(part),
  );
}

/** Innermost first, so that nothing that `see` adds is seen again. */
function visit(node: unknown, see: (node: object) => void): void {
  if (typeof node !== "object" || node === null) return;
  for (const child of Object.values(node)) visit(child, see);
  see(node);
}

/** The copy, and then its commands. */
function copyGroup(group: CommandNode | undefined): [CommandNode, ...SimpleCommandNode[]] {
  const copy = structuredClone(group);
  assert(copy?.type === "Group", "the group parses");
  return [copy, ...commandsOf(copy.body).filter((command) => command.type === "SimpleCommand")];
}

function literalOf({ parts: [first, ...more] }: WordNode): string {
  return first?.type === "Literal" && more.length === 0 ? first.value : "";
}

function isFunction(
  node: Partial<CommandNode>,
): node is Extract<CommandNode, { type: "FunctionDef" }> {
  return node.type === "FunctionDef";
}

function isStatement(node: object): node is StatementNode {
  return "type" in node && node.type === "Statement";
}

function commandsOf(statements: StatementNode[]): CommandNode[] {
  return statements.flatMap(({ pipelines }) => pipelines.flatMap(({ commands }) => commands));
}

function isBareName({ statements }: ScriptNode): boolean {
  const [first, ...rest] = commandsOf(statements);
  return rest.length === 0 && first?.type === "SimpleCommand" && first.args.length === 0;
}
