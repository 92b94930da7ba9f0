import { z } from "zod";
import { MAX_MESSAGE_CHARS } from "@/lib/domain/limits";
import { messageText, parseInput } from "@/lib/domain/requests";
import { usageError } from "./help";

/** The argument, or stdin if there is none or it is `-`. */
export async function readTask(argument: string | undefined): Promise<string> {
  if (argument === undefined && process.stdin.isTTY) throw usageError("Give a task.");
  const task = argument === undefined || argument === "-" ? await readStdin() : argument;
  // Trimming also removes a byte-order mark.
  return parseInput(z.object({ task: messageText }), { task }).task.trim();
}

/** Stops reading once it has too much, since a pipe may never end. */
async function readStdin(): Promise<string> {
  let text = "";
  for await (const chunk of process.stdin.setEncoding("utf8") as AsyncIterable<string>) {
    text = (text + chunk).replaceAll("\r\n", "\n");
    if (text.length > MAX_MESSAGE_CHARS) break;
  }
  return text;
}
