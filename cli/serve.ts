import { readFileSync } from "node:fs";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import { join } from "node:path";
import { log, logPrintedErrors } from "@/lib/platform/common/console-log";
import { STOPPED_MESSAGE, FORCED_STOP_MESSAGE } from "@/lib/platform/common/operator-messages";
import { claimData } from "@/lib/platform/node/core";
import { hostSkein } from "@/lib/platform/node/hosting";
import { rejectBrokenPath } from "@/lib/platform/node/http/broken-path";
import { setClientAddressHeader } from "@/lib/platform/node/http/client-address";
import { listen } from "@/lib/platform/node/http/listen";
import { MethodProblemResponse } from "@/lib/platform/node/http/method-problem-response";
import { setSecurityHeaders } from "@/lib/platform/node/http/security-headers";
import { dropIfSlow, UPLOAD_MS } from "@/lib/platform/node/http/slow-senders";
import { dropIfStalled } from "@/lib/platform/node/http/stalled-readers";
import { discardUnreadBody } from "@/lib/platform/node/http/unread-body";
import { loadPriceList } from "@/lib/platform/node/price-list";
import type { Settings } from "@/lib/platform/node/settings";
import type { CliProgram } from "./program";
import { waitForStopSignal, unlessSignalledAgain } from "./signals";

/** Longer than proxies keep an idle connection, so that none reuses one just as we close it. */
const KEEP_ALIVE_MS = 125_000;

/** The engine and the app in this one process. Resolves after a clean shutdown. */
export async function serve(settings: Settings, { root, buildApp }: CliProgram): Promise<void> {
  // The port and the data are taken first, so that a refusal is quick and disturbs nobody.
  const server = createServer({
    keepAliveTimeout: KEEP_ALIVE_MS,
    // Node says 408 on a connection that is unused for this long, which a client's pool would
    // take for the answer to its next request.
    headersTimeout: 2 * KEEP_ALIVE_MS,
    requestTimeout: UPLOAD_MS,
    ServerResponse: MethodProblemResponse as typeof ServerResponse,
  });
  const address = await listen(server, settings.host, settings.port);
  const early: Parameters<RequestListener>[] = [];
  server.on("request", (...exchange) => early.push(exchange));
  await claimData(settings);
  await buildApp();
  const answer = await loadApp(root, address, settings.proxies);

  const stopped = waitForStopSignal();
  // So that the first message does not wait for it.
  loadPriceList();
  const hosting = await hostSkein(settings, root, address.origin);
  server.removeAllListeners("request").on("request", answer);
  for (const exchange of early.splice(0)) answer(...exchange);
  await hosting.announce();

  await stopped;
  server.close();
  await unlessSignalledAgain(hosting.close(), FORCED_STOP_MESSAGE);
  console.log(STOPPED_MESSAGE);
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
    if (rejectBrokenPath(request, response)) return;
    setClientAddressHeader(request, proxies);
    setSecurityHeaders(request, response);
    dropIfSlow(request, response);
    dropIfStalled(response);
    discardUnreadBody(request, response);
    void handle(request, response);
  };
}
