import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { SessionResource, ToolContext } from "@/lib/agent/tool-calls/tool";
import type { Tree } from "@/lib/store/tree";
import { required } from "@/lib/util/assert";
import { unlessAborted, type Clock } from "@/lib/util/clock";
import { FairSemaphore } from "@/lib/util/fair-semaphore";
import type { JsonObject } from "@/lib/util/json";
import { Problem } from "@/lib/util/problem";
import { McpConnection, McpSessionLost } from "./connection";
import type { McpServerSpec } from "./server-spec";

/** Per server. Calls have the same limit, so a full pool always has an idle connection to close. */
export const MAX_MCP_CONNECTIONS = 20;
const MAX_CALLS_PER_TREE = 16;
const MAX_STARTING = 4;

/** One session's entry in the pool, kept in its runtime. It outlives any one connection. */
interface PoolEntry extends SessionResource {
  connection?: McpConnection;
  opened?: Promise<void>;
  calls: number;
  /** The connection on which this session's last call was answered. */
  answeredOn?: McpConnection;
}

export interface McpPoolEvents {
  onOpened(connection: McpConnection): void;
  onListChanged(connection: McpConnection): void;
}

/** Gives each session that calls a server a connection of its own, within bounds. */
export class McpConnectionPool {
  /** The entries that have a connection, the least recently used first. */
  private readonly connected = new Set<PoolEntry>();
  private readonly calls = new FairSemaphore<Tree>(MAX_MCP_CONNECTIONS, MAX_CALLS_PER_TREE);
  private readonly starts = new FairSemaphore<Tree>(MAX_STARTING, MAX_STARTING);
  private readonly resourceName: string;
  private isClosed = false;

  constructor(
    private readonly spec: McpServerSpec,
    private readonly clock: Clock,
    private readonly events: McpPoolEvents,
  ) {
    // A server that is saved again starts afresh in every runtime.
    this.resourceName = `MCP server ${spec.name} ${crypto.randomUUID().slice(0, 8)}`;
  }

  /** `isFresh` says that whatever the server kept from the session's earlier calls is gone. */
  async call(
    name: string,
    args: JsonObject,
    context: ToolContext,
  ): Promise<{ result: CallToolResult; isFresh: boolean }> {
    const { agent, signal, runtime } = context;
    const entry = await runtime.use(this.resourceName, async () => this.newEntry());
    const attempt = async (): ReturnType<McpConnectionPool["call"]> => {
      const connection = await this.connect(entry, context);
      const result = await connection.call(name, args, signal);
      const isFresh = (entry.answeredOn ?? connection) !== connection;
      entry.answeredOn = connection;
      return { result, isFresh };
    };
    return this.calls.run(agent.tree, signal, async () => {
      entry.calls++;
      try {
        return await attempt();
      } catch (error) {
        if (error instanceof McpSessionLost && entry.answeredOn) return await attempt();
        throw error;
      } finally {
        entry.calls--;
      }
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.connected].map((entry) => entry.close()));
  }

  private newEntry(): PoolEntry {
    const entry: PoolEntry = {
      calls: 0,
      close: async () => {
        this.connected.delete(entry);
        await entry.connection?.close();
      },
    };
    return entry;
  }

  private async connect(entry: PoolEntry, { agent, signal }: ToolContext): Promise<McpConnection> {
    if (this.isClosed) {
      throw new Problem(
        409,
        `The MCP server "${this.spec.name}" has just been changed or removed.`,
      );
    }
    this.connected.delete(entry);
    if (!entry.connection || entry.connection.hasEnded) {
      const isFull = this.connected.size >= MAX_MCP_CONNECTIONS;
      const idle = isFull ? [...this.connected].find(({ calls }) => calls === 0) : undefined;
      const vacated = Promise.all([idle?.close(), entry.connection?.close()]);
      const connection: McpConnection = new McpConnection(this.spec, this.clock, () => {
        this.events.onListChanged(connection);
      });
      entry.connection = connection;
      entry.opened = vacated
        .then(() => this.starts.run(agent.tree, signal, () => connection.open(signal)))
        .then(
          () => this.events.onOpened(connection),
          async (error: unknown) => {
            await connection.close();
            throw error;
          },
        );
    }
    this.connected.add(entry);
    const { connection, opened } = entry;
    await unlessAborted(required(opened, "a connection begins to open when it is made"), signal);
    return connection;
  }
}
