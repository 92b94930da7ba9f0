import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { alert, bubbles, button, expect, heldAt, say, startChat, test } from "./support/browser";
import { gate } from "./support/model";

test.use({ contextOptions: { reducedMotion: "no-preference" } });

/** Stands before the test's server, and hangs up on a stream that has been silent for `idleMs`. */
async function startProxy(serverUrl: string, idleMs: number) {
  const { hostname, port } = new URL(serverUrl);
  const sockets = new Set<Socket>();
  let streams = 0;
  const proxy = createServer((browser) => {
    const server = connect(Number(port), hostname);
    for (const [from, to] of [
      [browser, server],
      [server, browser],
    ] as const) {
      sockets.add(from);
      from
        .on("error", () => {})
        .on("close", () => to.destroy())
        .pipe(to);
    }
    browser.on("data", (request) => {
      if (!/^GET \/api\/sessions\/\w+\/events/.test(String(request))) return;
      streams++;
      browser.setTimeout(idleMs, () => browser.destroy());
    });
  }).listen(0, hostname);
  await once(proxy, "listening");
  return {
    url: `http://${hostname}:${(proxy.address() as AddressInfo).port}`,
    streams: () => streams,
    close() {
      for (const socket of sockets) socket.destroy();
      proxy.close();
    },
  };
}

test("the first words reach a browser that accepts gzip before the reply ends, and nothing spins under reduced motion", async ({
  page,
  skein,
}) => {
  const held = gate();
  skein.play(heldAt(held, "One", " two."));
  const opened = page.waitForResponse(/sessions\/\w+\/events/);
  await startChat(page, "Count");
  await expect(bubbles(page)).toHaveText(["Count", "One"]);
  const stream = await opened;
  expect(await stream.request().headerValue("accept-encoding")).toContain("gzip");
  expect(stream.headers()["content-encoding"]).toBeUndefined();
  expect(stream.headers()).toMatchObject({
    "cache-control": expect.stringContaining("no-transform"),
    "x-accel-buffering": "no",
  });

  const moving = () =>
    page.evaluate(
      () => document.getAnimations().filter((one) => one.playState === "running").length,
    );
  expect(await moving()).toBeGreaterThan(0);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await expect.poll(moving).toBe(0);
  held.open();
});

test("behind a proxy that drops idle streams, a silent run goes on, and a lost answer does no harm", async ({
  page,
  skein,
}) => {
  const held = gate();
  skein.play(heldAt(held, "One", " two."));
  const { id } = await skein.server.json("/api/sessions", { body: { title: "Silent" } });
  const proxy = await startProxy(skein.server.url, 500);
  try {
    await page.goto(`${proxy.url}/s/${id}`);
    await page.route("**/messages", (route) => route.fetch().then(() => route.abort()), {
      times: 1,
    });
    await say(page, "Count");
    await held.reached;
    const before = proxy.streams();
    await expect.poll(proxy.streams).toBeGreaterThan(before);
    await expect(button(page, "Stop")).toBeVisible();

    await expect(page.getByText("Sending…")).toHaveCount(0);
    held.open();
    await expect(button(page, "Stop")).toBeHidden();
    await expect(bubbles(page)).toHaveText(["Count", "One two."]);
    await expect(alert(page)).toHaveCount(0);
  } finally {
    proxy.close();
  }
});
