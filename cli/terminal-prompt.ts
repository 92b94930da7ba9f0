import { openSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { ReadStream, WriteStream } from "node:tty";

/** Long enough to read, and drop, whatever was typed before a question was on the screen. */
const TYPEAHEAD_MS = 150;

/** Shows the text and reads a line. Null after Ctrl-D, or once `withdrawn` aborts. */
export type TerminalPrompt = (text: string, withdrawn: AbortSignal) => Promise<string | null>;

/**
 * Talks to the terminal itself, since stdin may hold the task and stderr may be a log. Null if both
 * are redirected: that is a script, whatever terminal it was started from.
 */
export function openTerminalPrompt(): TerminalPrompt | null {
  if (!process.stdin.isTTY && !process.stderr.isTTY) return null;
  let input: ReadStream;
  let output: WriteStream;
  try {
    input = new ReadStream(openSync("/dev/tty", "r"));
    output = new WriteStream(openSync("/dev/tty", "w"));
  } catch {
    return null;
  }

  return async (text, withdrawn) => {
    const lines = createInterface({ input, output, prompt: "> ", signal: withdrawn });
    const closed = new Promise<null>((resolve) => lines.once("close", () => resolve(null)));
    // While a line is edited, Ctrl-C is a key and not a signal.
    lines.on("SIGINT", () => process.kill(process.pid, "SIGINT"));
    if ((await Promise.race([closed, delay(TYPEAHEAD_MS)])) === null) return null;
    lines.write(null, { ctrl: true, name: "u" });
    output.write(`\r\n${text}\n`);
    const typed = new Promise<string>((resolve) => lines.question("> ", resolve));
    const line = await Promise.race([typed, closed]);
    lines.close();
    if (line === null) output.write("\n");
    return line;
  };
}
