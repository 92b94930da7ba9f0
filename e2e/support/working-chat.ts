import { PNG } from "./files";
import type { Script } from "./model";
import { isFacts } from "./model-request";
import type { TestServer } from "./server";
import { rests } from "./waiting";

type Call = [name: string, args: object];

export const write = (path: string, content: string): Call => ["write_file", { path, content }];
export const shell = (command: string): Call => ["shell", { command }];
export const writePng = (path: string) =>
  shell(`echo ${PNG.toString("base64")} | base64 -d > ${path}`);

/** An agent that makes the calls which a message lists as JSON, one after another. */
export const obedient: Script = ({ messages, lastUser }) => {
  const since = messages.slice(
    messages.findLastIndex((one) => one.role === "user" && !isFacts(one.content)),
  );
  const calls = JSON.parse(lastUser.slice(lastUser.indexOf("[["))) as Call[];
  const next = calls[since.filter(({ role }) => role === "tool").length];
  return next ? { calls: [next] } : "Done.";
};

/** A chat of the operator's, whose `obedient` agent does what `run` is given. */
export async function workingChat(server: TestServer) {
  const { id } = await server.json("/api/sessions", { body: { title: "Report" } });
  const path = `/api/sessions/${id}`;
  const ask = (...calls: Call[]) =>
    server.json(`${path}/messages`, { body: { text: JSON.stringify(calls) } });
  return {
    id: id as string,
    path,
    ask,
    async run(...calls: Call[]) {
      await ask(...calls);
      await rests(server, id);
    },
  };
}
