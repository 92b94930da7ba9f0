import { readFileSync } from "node:fs";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import { join } from "node:path";
import { refusesBrokenPath } from "../node/http/broken-path";
import { noteClientAddress } from "../node/http/client-address";
import { claimData } from "../node/core";
import { ExplainingResponse } from "../node/http/explaining-response";
import { hostSkein } from "../node/hosting";
import { listen } from "../node/http/listen";
import { securePage } from "../node/http/secure-page";
import { loadPriceList } from "../node/price-list";
import type { Settings } from "../node/settings";
import { dropIfStalled } from "../node/http/stalled-readers";
import { discardUnreadBody } from "../node/http/unread-body";
import { log, logPrintedErrors } from "../log";
import { STOPPED, STOPPED_AT_ONCE } from "../notices";
import type { Program } from "./program";
import { stopSignal, unlessInsisted } from "./signals";

/** Longer than proxies keep an idle connection, so that none reuses one just as we close it. */
const KEEP_ALIVE_MS = 125_000;

/** The engine and the app in this one process. Resolves after a clean shutdown. */
export async function serve(settings: Settings, { root, buildApp }: Program): Promise<void> {
  // The port and the data are taken first, so that a refusal is quick and disturbs nobody.
  const server = createServer({
    keepAliveTimeout: KEEP_ALIVE_MS,
    // Node says 408 on a connection that is unused for this long, which a client's pool would
    // take for the answer to its next request.
    headersTimeout: 2 * KEEP_ALIVE_MS,
    ServerResponse: ExplainingResponse as typeof ServerResponse,
  });
  const address = await listen(server, settings.host, settings.port);
  const early: Parameters<RequestListener>[] = [];
  server.on("request", (...exchange) => early.push(exchange));
  await claimData(settings);
  await buildApp();
  const answer = await loadApp(root, address, settings.proxies);

  const stopped = stopSignal();
  // So that the first message does not wait for it.
  loadPriceList();
  const hosting = await hostSkein(settings, root, address.origin);
  server.removeAllListeners("request").on("request", answer);
  for (const exchange of early.splice(0)) answer(...exchange);
  await hosting.announce();

  await stopped;
  server.close();
  await unlessInsisted(hosting.close(), STOPPED_AT_ONCE);
  console.log(STOPPED);
}

async function loadApp(root: string, address: URL, proxies: number): Promise<RequestListener> {
  const built = readFileSync(join(root, ".next", "required-server-files.json"), "utf8");
  // Next and React read these as they load.
  Object.assign(process.env, {
    NODE_ENV: "production",
    NEXT_TELEMETRY_DISABLED: "1",
    // As Next's own standalone server does. It then loads none of its build tools.
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(
      (JSON.parse(built) as { config: object }).config,
    ),
  });
  logPrintedErrors(log);
  const { default: next } = await import("next");
  const app = next({ dir: root, hostname: address.hostname, port: Number(address.port) });
  await app.prepare();
  const handle = app.getRequestHandler();
  return (request, response) => {
    if (refusesBrokenPath(request, response)) return;
    noteClientAddress(request, proxies);
    securePage(request, response);
    dropIfStalled(response);
    discardUnreadBody(request, response);
    void handle(request, response);
  };
}
