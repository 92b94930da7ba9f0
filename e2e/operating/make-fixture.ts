// `npm run fixture`: saves data made by this release, for every later one to open.
import * as fs from "node:fs";
import { join } from "node:path";
import { ROOT, skein, succeed } from "../support/process";
import { liveIn, startNewServer, startTeamModel } from "./lived-in";

const { version } = JSON.parse(fs.readFileSync(join(ROOT, "package.json"), "utf8"));
const fixture = join(import.meta.dirname, "releases", version);
fs.rmSync(fixture, { recursive: true, force: true });
fs.mkdirSync(fixture, { recursive: true });

const model = await startTeamModel();
const server = await startNewServer(model);
const made = await liveIn(server, model);
await succeed(skein("backup", join(fixture, "backup.tar.gz")), {
  env: { SKEIN_DATA: server.dataDir },
});
fs.writeFileSync(join(fixture, "made.json"), `${JSON.stringify(made, null, 2)}\n`);
await server.kill();
await model.close();
console.log(`Saved ${fixture}`);
