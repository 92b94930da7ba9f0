// Keeps what people and models wrote from being read as part of a recipe's command.
import { fieldProblem } from "./fields";

/** Stands on both sides of each printed value. No command can hold this character. */
export const VALUE_MARK = "\0";

/** Means the same to the shell inside and outside quotes. */
const PLAIN = /^[\p{L}\p{N}_@%+:,./-]*$/u;
const SHELL_TOKEN = /\\[^]|(?<=^|\s)#.*|\$\(|<<<?|[()`'"]/y;

/** What the shell is inside of, innermost last: a quote, a backtick, a bracket or `<<`. */
function openingsAfter(script: string): string[] {
  const open: string[] = [];
  for (let at = 0; at < script.length;) {
    const inside = open.at(-1);
    SHELL_TOKEN.lastIndex = at;
    const token = inside === "'" ? script.charAt(at) : (SHELL_TOKEN.exec(script)?.[0] ?? "");
    const opens = inside === '"' ? ["$(", "`"] : ["$(", "`", "(", "'", '"', "<<"];
    if (token === (inside?.endsWith("(") ? ")" : inside)) open.pop();
    else if (inside !== "'" && opens.includes(token)) open.push(token);
    if (token === "<<" && inside !== '"') break;
    at += inside === '"' && token.startsWith("#") ? 1 : Math.max(1, token.length);
  }
  return open;
}

/**
 * Moves each marked value that is not plain into a variable. The shell does not parse what a
 * variable holds, so even a command whose quotes are misjudged here cannot run it.
 */
export function withValuesAsText(marked: string, field: string): string {
  const names = new Map<string, string>();
  let script = "";
  for (const [at, text] of marked.split(VALUE_MARK).entries()) {
    if (at % 2 === 0 || PLAIN.test(text)) {
      script += text;
      continue;
    }
    const name = names.get(text) ?? `recipe_value_${names.size + 1}`;
    names.set(text, name);
    const inside = openingsAfter(script).at(-1);
    if (inside === "<<") {
      throw fieldProblem(
        field,
        "a value with spaces or signs cannot follow <<. Set a variable first",
      );
    }
    const reference = `\${${name}}`;
    if (inside === '"') script += reference;
    else script += inside === "'" ? `'"${reference}"'` : `"${reference}"`;
  }
  const settings = [...names].map(([text, name]) => `${name}='${text.replaceAll("'", "'\\''")}'\n`);
  return settings.join("") + script;
}
