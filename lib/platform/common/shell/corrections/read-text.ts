import { defineCommand, type Bash, type ExecResult } from "just-bash";
import { decodeIfBytes } from "../content";
import { Unsupported } from "./options";

const DONE: ExecResult = { stdout: "", stderr: "", exitCode: 0 };

/**
 * just-bash's `read` and `mapfile` store each byte as a character, which turns `ü` into `Ã¼`. So
 * every script begins with aliases of those names, which decode the variables afterwards. The
 * functions that decode take the exit code to pass on.
 */
export const DECODING_PRELUDE = `
shopt -s expand_aliases
alias read='__read ' mapfile='__mapfile ' readarray='__mapfile '
__read() { __check_read; builtin read "$@" && :; __decode_read "$?" "$@" && :; return; }
__decode_read() {
  case " $* " in
    *" -a "* | *" -ra "*) local __name=" $*"; __name=\${__name#* -*a }; __decode_array 0 "\${__name%% *}" ;;
    *) __decode "$@" REPLY ;;
  esac
  return "$1"
}
__mapfile() { builtin mapfile "$@"; __decode_array "$?" "\${@: -1}"; }
__decode_array() {
  [[ \${2-} == [a-zA-Z_]* ]] || set -- "$1" MAPFILE
  eval "__decode_items $2 \\"\\\${$2[@]}\\""
  return "$1"
}`;

export function registerDecoders(bash: Bash, halt: AbortController): void {
  // Within a function, `read` would give the first line of an open file every time.
  bash.registerCommand(
    defineCommand("__check_read", async (_, { fileDescriptors }) => {
      const { message } = new Unsupported(
        "read in eval or source, while a file is open,",
        "Run the script with bash.",
      );
      if (fileDescriptors?.size) halt.abort(`bash: ${message}`);
      return DONE;
    }),
  );
  bash.registerCommand(
    defineCommand("__decode", async (names, { env }) => {
      for (const name of names) {
        const value = /^[a-z_]/i.test(name) && env.get(name);
        if (value) env.set(name, decodeIfBytes(value));
      }
      return DONE;
    }),
  );
  bash.registerCommand(
    defineCommand("__decode_items", async ([name = "", ...items], context) => {
      for (const [at, item] of items.entries()) {
        const text = decodeIfBytes(item);
        if (text !== item) await context.assignShellVariable?.(name, text, String(at));
      }
      return DONE;
    }),
  );
}
