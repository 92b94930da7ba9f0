import { once } from "node:events";
import { createServer } from "node:http";
import { connect, type AddressInfo } from "node:net";
import { setImmediate } from "node:timers/promises";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { createTransport } from "@/lib/platform/node/transport";
import { call, failureOf, serve } from "./support";

afterEach(() => vi.unstubAllEnvs());

/** A transport behind a proxy that leads its tunnels to `baseUrl`, and lists those asked for. */
async function behindProxy(baseUrl: string) {
  const tunnels: string[] = [];
  const proxy = createServer().on("connect", (request, client) => {
    tunnels.push(request.url!);
    if (request.url!.startsWith("denied.")) return void client.end("HTTP/1.1 403 No\r\n\r\n");
    const upstream = connect(Number(new URL(baseUrl).port), "127.0.0.1");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(upstream).pipe(client);
    onTestFinished(() => void [client, upstream].map((socket) => socket.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  vi.stubEnv("http_proxy", `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`);
  vi.stubEnv("no_proxy", "");
  return { tunnels, transport: createTransport() };
}

test("calls go through the environment's proxy, and share one connection", async () => {
  const model = await serve(() => "Hello");
  const { tunnels, transport } = await behindProxy(model.baseUrl);
  for (let step = 0; step < 3; step++) {
    expect((await call("http://models.invalid:8000/v1", { transport })).text).toBe("Hello");
    // A connection is free again one turn of the event loop after its answer.
    await setImmediate();
    await setImmediate();
  }
  expect(tunnels).toEqual(["models.invalid:8000"]);
});

test("a proxy that refuses is named as the cause", async () => {
  const model = await serve(() => "Hello");
  const { transport } = await behindProxy(model.baseUrl);
  const error = await failureOf(call("http://denied.invalid/v1", { transport }));
  expect(error.message).toMatch(/through the proxy.*403/);
});

test("a model on this machine is called without the proxy", async () => {
  const model = await serve(() => "Hello");
  const { tunnels, transport } = await behindProxy(model.baseUrl);
  expect((await call(model.baseUrl, { transport })).text).toBe("Hello");
  expect(tunnels).toEqual([]);
});
