import { EventEmitter, once } from "node:events";
import { finish } from "@/e2e/support/agents";
import type { Script } from "@/e2e/support/model";
import type { Env } from "@/e2e/support/process";
import type { ApiInit } from "@/e2e/support/server";
import type { MeteredServer } from "../../support/metered-server";

/** What the features of one size share. They run in order, and later ones use what earlier made. */
export interface Setting {
  n: number;
  server: MeteredServer;
  /** The settings of the server, for commands. */
  env: Env;
  /** A chat that allows every tool. */
  chatId: string;
}

export type Feature = [name: string, use: () => Promise<unknown>];

/** Makes a request that must succeed, and reads all of its answer. */
export async function fetchAll({ server }: Setting, path: string, init?: ApiInit): Promise<void> {
  const response = await server.http.api(path, init);
  if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
  await response.arrayBuffer();
}

/** About 100 characters, which differ for each number. */
export const sentence = (at: number): string =>
  `Entry ${at} of the ledger records a delivery of ${at * 7} crates to warehouse ${at % 13}, signed for at noon. `;

const toolAnswers = new EventEmitter();

/** A message that the model obeys by making these calls. */
export const asOrder = (calls: [name: string, args: object][]): string =>
  `CALL ${JSON.stringify(calls)}`;

export const obedientModel: Script = ({ last, lastUser, firstUser }) => {
  if (firstUser.includes("Work.")) return finish(sentence(1));
  if (last.role === "tool") toolAnswers.emit("answer", last.content);
  else if (lastUser.startsWith("CALL ")) {
    return { calls: JSON.parse(lastUser.slice("CALL ".length)) as [string, object][] };
  }
  return "Done.";
};

/** Resolves once the model has been given the tool's answer, which must match. */
export async function callTool(
  { server, chatId }: Pick<Setting, "server" | "chatId">,
  call: [name: string, args: object],
  expected: RegExp,
): Promise<void> {
  const answered = once(toolAnswers, "answer") as Promise<[string]>;
  const [[answer]] = await Promise.all([answered, server.send(chatId, asOrder([call]))]);
  if (!expected.test(answer)) throw new Error(`${call[0]} answered: ${answer.slice(0, 300)}`);
}
