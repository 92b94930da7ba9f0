import type { RequestListener } from "node:http";
import { connect } from "node:net";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { AddressPolicy } from "@/lib/net/address-policy";
import type { FetchOptions } from "@/lib/net/http-client";
import { guardedClient } from "@/lib/platform/node/web/send";
import { eventually, problem } from "../engine/harness";
import { site } from "../site";
import { controlledClock, fakeNetwork, PUBLIC } from "./support";

const NOT_PUBLIC = problem(403, /not a public address.*SKEIN_ALLOW_PRIVATE/);

const redirecting: RequestListener = ({ url, headers, method }, response) => {
  const to = new URL(url!, "http://any").searchParams.get("to");
  if (to !== null) response.writeHead(302, { location: to || url });
  response.end(`${method} ${headers.host} ${headers.authorization}`);
};

async function guarded(listener = redirecting, names = {}, allowed: string[] = []) {
  const fake = await fakeNetwork(listener, names);
  const { clock, pass } = controlledClock();
  const client = guardedClient(new AddressPolicy(allowed), clock, fake.network);
  async function get(url: string, more: Partial<FetchOptions> = {}) {
    const { body } = await client.fetch(new URL(url), {
      maxBytes: 1000,
      timeoutMs: 50_000,
      ...more,
    });
    return new TextDecoder().decode(body);
  }
  return { ...fake, get, pass };
}

test("an address that is not public is refused in every spelling, before any connection", async () => {
  const { get, lookups, dialled } = await guarded();
  const hosts = `127.0.0.1 127.1 2130706433 0177.0.0.1 0x7f000001 127.0.0.1. ①②⑦.0.0.1 %31%32%37.0.0.1
    0 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 192.0.0.8 224.0.0.1
    240.0.0.1 255.255.255.255 [::] [::1] [0:0:0:0:0:0:0:1] [::ffff:127.0.0.1] [::ffff:a00:1]
    [::127.0.0.1] [::ffff:0:7f00:1] [64:ff9b::7f00:1] [2002:7f00:1::] [2001::1] [fe80::1] [fd00::1]
    [fec0::1] [ff02::1] [4000::1] localhost LOCALHOST. app.localhost printer.local db.internal wiki`;
  for (const host of hosts.split(/\s+/)) {
    await expect(get(`http://${host}/`), host).rejects.toMatchObject(NOT_PUBLIC);
  }
  for (const url of ["file:///a", "ftp://example.com/", "data:,a", "http://a:b@example.com/"]) {
    await expect(get(url), url).rejects.toMatchObject({ status: 400 });
  }
  expect([lookups, dialled]).toEqual([[], []]);
  for (const host of [PUBLIC, "[2606:2800::1]", "172.32.0.1"]) {
    expect(await get(`http://${host}/`)).toContain(host);
  }
});

test("a name is refused if any of its addresses is private", async () => {
  const names = { "a.example": [PUBLIC, "10.0.0.1"], "b.example": ["::ffff:127.0.0.1"] };
  const { get, dialled } = await guarded(redirecting, names);
  for (const name in names) await expect(get(`http://${name}/`)).rejects.toMatchObject(NOT_PUBLIC);
  expect(dialled).toEqual([]);
});

test("the connection goes to the address that was checked, under the name that was asked for", async () => {
  const names = { "a.example": [PUBLIC] };
  const { get, lookups, dialled } = await guarded(redirecting, names);
  expect(await get("https://a.example:8443/")).toContain("a.example:8443");
  expect(lookups).toEqual(["a.example"]);
  expect(dialled).toEqual([{ hostname: PUBLIC, servername: "a.example" }]);
  names["a.example"] = ["127.0.0.1"];
  await expect(get("https://a.example:8443/")).rejects.toMatchObject(NOT_PUBLIC);
});

test("a host's next address is tried when one cannot be reached", async () => {
  const fake = await fakeNetwork(redirecting, { "a.example": ["2606:2800::1", PUBLIC] });
  const { connect: dial } = fake.network;
  fake.network.connect = (options, callback) =>
    options.hostname === PUBLIC
      ? dial(options, callback)
      : setImmediate(callback, Object.assign(new Error(), { code: "ENETUNREACH" }), null);
  const client = guardedClient(new AddressPolicy(), controlledClock().clock, fake.network);
  const limits = { maxBytes: 100, timeoutMs: 50_000 };
  expect(await client.fetch(new URL("http://a.example/"), limits)).toMatchObject({ status: 200 });
});

test("each redirect is checked, and credentials stay with their origin", async () => {
  const { get, dialled } = await guarded(redirecting, { "inner.example": ["192.168.0.1"] });
  for (const to of ["http://0x7f.1/", "http://inner.example/", "//localhost/"]) {
    await expect(get(`http://a.example/?to=${to}`)).rejects.toMatchObject(NOT_PUBLIC);
  }
  await expect(get("http://a.example/?to=file:///a")).rejects.toMatchObject({ status: 400 });
  await expect(get("http://a.example/?to=")).rejects.toThrow("more than 5 times");
  expect(new Set(dialled.map(({ hostname }) => hostname))).toEqual(new Set([PUBLIC]));

  const post = { method: "POST", body: "x", headers: { Authorization: "key" } };
  expect(await get("http://a.example/?to=/next", post)).toBe("GET a.example key");
  expect(await get("http://a.example/?to=//b.example/", post)).toBe("GET b.example undefined");
});

test("the operator can allow names and ranges, and only those", async () => {
  const names = { "wiki.internal": ["192.168.0.1"], git: ["10.1.2.3"], db: ["192.168.0.1"] };
  const { get } = await guarded(redirecting, names, ["wiki.internal", "10.1.0.0/16", "::1"]);
  for (const host of ["wiki.internal", "git", "10.1.0.9", "[::1]"]) {
    expect(await get(`http://${host}/`)).toContain(host);
  }
  for (const host of ["db", "10.2.0.1", "192.168.0.1"]) {
    await expect(get(`http://${host}/`)).rejects.toMatchObject(NOT_PUBLIC);
  }
});

test("a proxy is given the checked address, never the name, and never a private one", async () => {
  const { get, network, port, dialled } = await guarded(redirecting, {
    "in.example": ["10.0.0.1"],
  });
  const proxy = await site(() => {});
  const tunnels: string[] = [];
  let hello = "";
  proxy.server.on("connect", ({ url }, socket) => {
    tunnels.push(url!);
    socket.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
    socket.once("data", (bytes) => (hello = String(bytes)));
    socket.pipe(connect(port, "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  network.proxyFor = () => proxy.url;

  expect(await get("http://a.example/")).toContain("a.example");
  await expect(get("http://a.example/?to=//in.example/")).rejects.toMatchObject(NOT_PUBLIC);
  // The server behind the tunnel speaks no TLS, but the greeting shows which name was asked for.
  await expect(get("https://b.example/")).rejects.toThrow("could not be read");
  expect(hello).toContain("b.example");
  expect(new Set(tunnels)).toEqual(new Set([`${PUBLIC}:80`, `${PUBLIC}:443`]));
  expect(dialled).toEqual([]);
});

test("size is counted after decompression", async () => {
  const { get } = await guarded(({ url }, response) => {
    response.setHeader("content-encoding", "gzip").end(gzipSync("a".repeat(Number(url!.slice(1)))));
  });
  expect(await get("http://a.example/1000")).toHaveLength(1000);
  await expect(get("http://a.example/1001")).rejects.toMatchObject(problem(413, /1,000 bytes/));
});

test("a body or a lookup that never ends is given up at the deadline", async () => {
  let state = "";
  const { get, pass, network } = await guarded((_, response) => {
    response.on("close", () => (state = "closed")).write("a", () => (state = "open"));
  });
  const dripping = get("http://a.example/").catch(String);
  await eventually(() => state).toBe("open");
  await pass(50_000);
  expect(await dripping).toContain("within 50 seconds");
  await eventually(() => state).toBe("closed");

  network.resolve = () => new Promise(() => {});
  const looking = get("http://a.example/").catch(String);
  await pass(50_000);
  expect(await looking).toContain("within 50 seconds");
});
