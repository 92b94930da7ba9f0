import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { McpTransportFactory } from "@/lib/tools/mcp/server-spec";
import { required } from "@/lib/util/assert";
import { startProcessTree, type ProcessTreeOptions, type ProcessTree } from "../process-tree";

/** The SDK's own transport ends only the process that it started, and none if the server dies. */
export function stdioTransportFactory(launch: ProcessTreeOptions): McpTransportFactory {
  return async (wire) => {
    const { ReadBuffer, serializeMessage } =
      await import("@modelcontextprotocol/sdk/shared/stdio.js");
    // The wire sets the limit.
    const buffer = new ReadBuffer({ maxBufferSize: Infinity });
    let tree: ProcessTree | undefined;

    function receive(chunk: Buffer): void {
      if (!wire.countBytes(chunk.length)) return;
      buffer.append(chunk);
      while (wire.countBytes(0)) {
        try {
          const message = buffer.readMessage();
          if (!message) return;
          transport.onmessage?.(message);
        } catch (error) {
          // Many servers print a stray line or two.
          transport.onerror?.(error as Error);
        }
      }
    }

    const transport: Transport = {
      async start() {
        tree = startProcessTree(launch);
        tree.child.stdout.on("data", receive);
        // Its last answer may still be in the pipe.
        void tree.ended.then((how) => setImmediate(() => wire.fail(how)));
      },
      async send(message) {
        const { child } = required(tree, "a transport is started before it sends");
        child.stdin.write(serializeMessage(message));
      },
      async close() {
        tree?.child.stdout.destroy();
        tree?.end();
        await tree?.ended;
        transport.onclose?.();
      },
    };
    return transport;
  };
}
