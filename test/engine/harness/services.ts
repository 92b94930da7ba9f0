import { Audit } from "@/lib/access/audit";
import { startEngine, type Engine, type EngineDeps } from "@/lib/host/engine";
import { createServices, type Parts, type Services } from "@/lib/host/services";

export type TestDeps = Omit<EngineDeps, "audit" | "workflowFiles"> & Partial<Parts>;
export type TestEngine = Engine & Services;

/**
 * The engine and the services over it, as one object. A test supplies the parts, such as
 * `workspaces`, of only those services that it calls.
 */
export async function startWithServices(given: TestDeps): Promise<TestEngine> {
  const { database } = given.store;
  // Every share link asks for its workspace, but one with no files never uses it.
  const workspaces = { usedBy: () => ({ snapshots: { release: async () => {} } }) };
  const deps = { database, workspaces, audit: new Audit(database, given.clock), ...given };
  const engine = await startEngine(deps);
  return { ...engine, ...createServices({ ...deps, ...engine } as Parts) };
}
