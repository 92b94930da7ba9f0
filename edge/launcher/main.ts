import { createServer } from "node:net";
import { join } from "node:path";
import { EXIT } from "@/cli/exit-codes";
import { waitForStopSignal, unlessSignalledAgain } from "@/cli/signals";
import { withoutEmptyVariables } from "@/lib/host/settings";
import {
  readyMessage,
  STOPPED_MESSAGE,
  FORCED_STOP_MESSAGE,
} from "@/lib/platform/common/operator-messages";
import { LOCAL_TEAM, TeamRegistry } from "@/lib/platform/edge/team-registry";
import { listen } from "@/lib/platform/node/http/listen";
import { loadSettings, type Settings } from "@/lib/platform/node/settings";
import { DataFolder, newToken } from "@/lib/platform/node/storage/data-folder";
import { printable } from "@/lib/util/printable";
import { isProblem } from "@/lib/util/problem";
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
    ...withoutEmptyVariables(settings.environment),
    SKEIN_LISTENING_URL: localUrl,
  };
  const teams = new TeamRegistry(variables);
  for (const name of teams.names) teams.settingsOf(name);
  const stopped = waitForStopSignal();
  const workerd = await startWorkerd({ root, storage, server, variables });

  const { needsSetup } = (await workerd.call("/start")) as { needsSetup: boolean };
  const { url } = teams.settingsOf(LOCAL_TEAM);
  console.log(readyMessage(url, localUrl, needsSetup ? variables.SKEIN_SETUP_TOKEN : null));

  await Promise.race([stopped, workerd.crashed]);
  await unlessSignalledAgain(workerd.call("/stop"), FORCED_STOP_MESSAGE);
  await workerd.end();
  console.log(STOPPED_MESSAGE);
}
