import { Problem } from "@/lib/util/problem";

export const HELP = `Skein: a team chat where AI agents delegate to child agents.

Usage:
  skein serve                  Serve the app and its API.
  skein run [--json] "task"    Give an agent a task, and wait for it and all its children.
  skein run [--json] < file    The same, with the task on stdin.
  skein run --recipe FILE      Run a recipe, and print its result.
  skein backup FILE            Save the database, files and secret, also while Skein is running.
  skein restore FILE           Put a backup in place. What was there is kept in the data folder.
  skein reset-password EMAIL   Print a one-time link that sets a new password.

Options:
  --json       Print the whole tree as JSON, in place of the answer.
  --approve    Allow every call that needs approval. Without it, \`run\` asks on a terminal,
               and denies where there is none.
  --param K=V  Give a recipe's parameter a value. A file parameter takes a path.
  --keep-access
               Let \`restore\` give back all passwords, keys, links and roles of the backup,
               even those that were taken away since.
  --version    Print the release's number.
  -h, --help   Print this.

\`run\` shows progress on stderr and prints the answer on stdout. If a server is running on the
same data, it goes through that server. Ctrl-C cancels the task and all its children.

Exit codes:
  0    Done.
  1    The turn failed, no model is connected, or Skein could not run.
  2    The command, the task or a setting is wrong.
  3    Paused before the end: the budget ran out, a model cannot be used, or someone stopped the chat.
  130  Cancelled by Ctrl-C (143 by SIGTERM).

Settings come from the environment or .env, such as SKEIN_MODEL, OPENAI_API_KEY, SKEIN_DATA and
PORT. docs/reference/settings.md lists them all.`;

export function usageError(what: string): Problem {
  return new Problem(400, `${what}\nTry \`skein --help\`.`);
}
