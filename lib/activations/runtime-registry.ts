import type { SessionResource, SessionRuntime } from "@/lib/agent/tool-calls/tool";
import type { Clock } from "@/lib/util/clock";
import { errorMessage } from "@/lib/util/problem";

/** A resource that will not close must not hold back a result for ever. */
const CLOSE_DEADLINE_MS = 10_000;

/** Keeps each live session's resources across yields. It holds nothing that is worth storing. */
export class RuntimeRegistry {
  private readonly runtimes = new Map<string, Map<string, Promise<SessionResource>>>();

  constructor(private readonly clock: Clock) {}

  get size(): number {
    return this.runtimes.size;
  }

  of(sessionId: string): SessionRuntime {
    return {
      use: <Opened extends SessionResource>(name: string, open: () => Promise<Opened>) => {
        const resources =
          this.runtimes.get(sessionId) ?? new Map<string, Promise<SessionResource>>();
        const existing = resources.get(name) as Promise<Opened> | undefined;
        if (existing) return existing;
        const opening = open();
        this.runtimes.set(sessionId, resources.set(name, opening));
        opening.catch(() => resources.delete(name));
        return opening;
      },
    };
  }

  /** Closes a session's resources. Resolves to what went wrong, if anything did. */
  async release(sessionId: string): Promise<string | null> {
    const resources = this.runtimes.get(sessionId);
    if (!resources) return null;
    this.runtimes.delete(sessionId);
    const faults = await Promise.all([...resources].map((named) => this.close(...named)));
    return faults.filter((fault) => fault !== null).join("; ") || null;
  }

  async releaseAll(): Promise<void> {
    await Promise.all([...this.runtimes.keys()].map((sessionId) => this.release(sessionId)));
  }

  private close(name: string, opening: Promise<SessionResource>): Promise<string | null> {
    return new Promise((resolve) => {
      const cancel = this.clock.after(CLOSE_DEADLINE_MS, () => resolve(`${name}: did not close`));
      void opening
        .then((resource) => resource.close())
        .then(
          () => resolve(null),
          (error: unknown) => resolve(`${name}: ${errorMessage(error)}`),
        )
        .finally(cancel);
    });
  }
}
