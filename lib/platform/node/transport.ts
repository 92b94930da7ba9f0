import { StringDecoder } from "node:string_decoder";
import { Agent, EnvHttpProxyAgent, type Dispatcher } from "undici";
import type { ModelTransport } from "@/lib/models/transport";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Long enough to keep a connection while tools run; a server's own shorter hint overrides it. */
const KEEP_ALIVE_MS = 30_000;

/** HTTP over kept-alive connections, through the proxy that the usual variables name. */
export function createTransport(): ModelTransport {
  const options = { headersTimeout: 0, bodyTimeout: 0, keepAliveTimeout: KEEP_ALIVE_MS };
  // A proxy cannot reach a model that runs on this machine.
  const direct = new Agent(options);
  const proxied = new EnvHttpProxyAgent(options);

  return ({ url, headers, body }, receiver) => {
    const decoder = new StringDecoder();
    let exchange: Dispatcher.DispatchController | undefined;
    let hungUp: Error | undefined;

    (LOOPBACK.test(url.hostname) ? direct : proxied).dispatch(
      { method: "POST", origin: url.origin, path: url.pathname + url.search, headers, body },
      {
        onRequestStart(controller) {
          exchange = controller;
          if (hungUp) controller.abort(hungUp);
        },
        onResponseStart: (_, status, head) => receiver.onHead(status, head),
        onResponseData: (_, bytes) => receiver.onText(decoder.write(bytes)),
        onResponseEnd: () => receiver.onEnd(),
        onResponseError: (_, error) => receiver.onFailure(error),
      },
    );

    return () => {
      hungUp = new Error("The caller hung up.");
      exchange?.abort(hungUp);
    };
  };
}
