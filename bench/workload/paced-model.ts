import { startProcess } from "@/e2e/support/process";
import type { Protocol } from "@/lib/domain/models";
import type { MeteredServer } from "../support/metered-server";
import { programFile } from "../support/programs";

/** Returns the name by which a chat asks for it. */
export async function connectModel(
  { http }: MeteredServer,
  baseUrl: string,
  protocol?: Protocol,
): Promise<string> {
  const body = { protocol, baseUrl, model: "mock", apiKey: "mock" };
  await http.json("/api/models/paced", { method: "PUT", body });
  return "paced/mock";
}

/** Runs `work` with the fan-out's model, which has a process to itself. */
export async function withPacedModel<Result>(
  work: (baseUrl: string) => Promise<Result>,
): Promise<Result> {
  const model = startProcess([process.execPath, programFile("model")]);
  try {
    const [, baseUrl] = await model.waitFor(/^(http\S+)\n/);
    return await work(baseUrl!);
  } finally {
    await model.kill("SIGKILL");
  }
}
