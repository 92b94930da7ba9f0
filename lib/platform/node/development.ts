import { claimData } from "./core";
import { hostSkein } from "./hosting";
import { loadSettings } from "./settings";

/** Pages and routes reload as they change. The engine does not, and stops as if it had crashed. */
export async function hostForDevelopment(): Promise<void> {
  const settings = loadSettings();
  await claimData(settings);
  const hosting = await hostSkein(settings, process.cwd(), `http://localhost:${settings.port}`);
  await hosting.announce();
}
