import { createServer } from "node:net";
import { join } from "node:path";
import { printable } from "@/lib/domain/printable";
import { isProblem } from "@/lib/domain/problem";
import { EXIT } from "@/lib/host/cli/program";
import { stopSignal, unlessInsisted } from "@/lib/host/cli/signals";
import { LOCAL_TEAM, Teams } from "@/lib/host/edge/teams";
import { DataFolder, newToken } from "@/lib/host/node/storage/data-folder";
import { listen } from "@/lib/host/node/http/listen";
import { loadSettings, type Settings } from "@/lib/host/node/settings";
import { readyNotice, setupNotice, STOPPED, STOPPED_AT_ONCE } from "@/lib/host/notices";
import { withValues } from "@/lib/host/settings";
import { startWorkerd } from "./workerd";

/** `npm run edge`. `root` is Skein's own folder. */
export async function main(root: string): Promise<never> {
  try {
    await serve(loadSettings(["SKEIN_TEAMS", "SKEIN_SETUP_TOKEN"]), root);
    process.exit(EXIT.done);
  } catch (error) {
    if (!isProblem(error)) throw error;
    console.error(`skein: ${printable(error.message)}`);
    process.exit(error.status === 400 ? EXIT.usage : EXIT.failed);
  }
}

async function serve(settings: Settings, root: string): Promise<void> {
  const storage = join(settings.dataFolder, "edge");
  await new DataFolder(storage).claim();
  const { mcpServers, externalAgents } = settings.operatorFile;
  if (Object.keys({ ...mcpServers, ...externalAgents }).length > 0) {
    console.error("skein: The edge does not read skein.json. Add MCP servers in Settings.");
  }

  // Nothing is awaited from listening until workerd has the socket, so no connection comes here.
  const server = createServer();
  const localUrl = (await listen(server, settings.host, settings.port)).origin;
  const variables = {
    SKEIN_SETUP_TOKEN: newToken(),
    ...withValues(settings.environment),
    SKEIN_LISTENING_URL: localUrl,
  };
  const teams = new Teams(variables);
  for (const name of teams.names) teams.settingsOf(name);
  const stopped = stopSignal();
  const workerd = await startWorkerd({ root, storage, server, variables });

  const { needsSetup } = (await workerd.ask("/start")) as { needsSetup: boolean };
  const { url } = teams.settingsOf(LOCAL_TEAM);
  const lines = [readyNotice(url, localUrl)];
  if (needsSetup) lines.push(setupNotice(url, variables.SKEIN_SETUP_TOKEN));
  console.log(lines.join("\n"));

  await Promise.race([stopped, workerd.lost]);
  await unlessInsisted(workerd.ask("/stop"), STOPPED_AT_ONCE);
  await workerd.end();
  console.log(STOPPED);
}
