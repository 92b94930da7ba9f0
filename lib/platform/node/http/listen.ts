import { once } from "node:events";
import { isIPv6, type AddressInfo, type Server } from "node:net";
import { errorMessage, Problem } from "@/lib/util/problem";

const LOOPBACK_FOR: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

/** Returns the address at which this machine reaches the server. */
export async function listen(server: Server, host: string, port: number): Promise<URL> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new Problem(
      500,
      (error as NodeJS.ErrnoException).code === "EADDRINUSE"
        ? `Port ${port} is already in use on ${host}. Stop what uses it, or set PORT to another.`
        : `Cannot listen at SKEIN_HOST=${host} and PORT=${port}: ${errorMessage(error)}`,
    );
  }
  return localUrlOf(host, (server.address() as AddressInfo).port);
}

export function localUrlOf(host: string, port: number): URL {
  const name = LOOPBACK_FOR[host] ?? host;
  return new URL(`http://${isIPv6(name) ? `[${name}]` : name}:${port}`);
}
