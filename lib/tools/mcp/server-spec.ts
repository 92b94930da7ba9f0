import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";

/** Callbacks through which a transport reports to its connection. */
export interface McpTransportHooks {
  /** Counts what has arrived. False once that is too much, and the connection has ended. */
  countBytes(bytes: number): boolean;
  /** Ends the connection. `why` follows the server's name in a sentence, and holds no secret. */
  fail(why: string): void;
}

/** Makes a transport to one server. The SDK is loaded only then. */
export type McpTransportFactory = (wire: McpTransportHooks) => Promise<Transport>;

/** A server as an admin or the operator gave it. */
export interface McpServerSpec {
  name: string;
  source: "browser" | "operator";
  transport: "http" | "stdio";
  /** Its address, or its command as a JSON list. A stored list of tools holds only for the same one. */
  target: string;
  /** Its headers, or its own environment. */
  values: Record<string, string>;
  trusted: boolean;
  createTransport: McpTransportFactory;
}
