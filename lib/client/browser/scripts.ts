import { apiUrl } from "@/lib/api-client/endpoint";
import { retryDelayMs } from "@/lib/api-client/retry-delay";
import { ExternalStore } from "../state/external-store";

interface MissingScripts {
  /** How many have failed to load, and are being asked for again. */
  count: number;
  /** If it does and a script still fails, an upgrade has most likely replaced that script. */
  doesServerAnswer: boolean;
}

export const missingScripts = new ExternalStore<MissingScripts>({
  count: 0,
  doesServerAnswer: false,
});

/** Runs an `import()` until its script has arrived, so that an outage only delays it. */
export async function loadScript<Loaded>(load: () => Promise<Loaded>): Promise<Loaded> {
  let failures = 0;
  try {
    for (;;) {
      try {
        return await load();
      } catch (error) {
        if (!(error instanceof Error && error.name === "ChunkLoadError")) throw error;
      }
      const health = await fetch(apiUrl("GET /health")).catch(() => null);
      const count = missingScripts.get().count + (failures === 0 ? 1 : 0);
      missingScripts.set({ count, doesServerAnswer: health?.ok ?? false });
      await new Promise((resolve) => setTimeout(resolve, retryDelayMs(failures++)));
    }
  } finally {
    if (failures > 0) missingScripts.set({ count: missingScripts.get().count - 1 });
  }
}
