import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { Resource, ToolContext } from "@/lib/agent/tool";
import { unlessAborted, type Clock } from "@/lib/domain/clock";
import type { JsonObject } from "@/lib/domain/json";
import { Problem } from "@/lib/domain/problem";
import type { Tree } from "@/lib/store/tree";
import { Gate } from "@/lib/domain/gate";
import { Connection, SessionLost } from "./connection";
import type { ServerSpec } from "./link";

/** Per server. Calls have the same limit, so a full pool always has an idle connection to close. */
export const MAX_CONNECTIONS = 20;
const MAX_CALLS_PER_TREE = 16;
const MAX_STARTING = 4;

/** One session's entry in the pool, kept in its runtime. It outlives any one connection. */
interface Seat extends Resource {
  connection?: Connection;
  opened?: Promise<void>;
  calls: number;
  /** The connection on which this session's last call was answered. */
  answeredOn?: Connection;
}

export interface SeatEvents {
  onOpened(connection: Connection): void;
  onListChanged(connection: Connection): void;
}

/** Gives each session that calls a server a connection of its own, within bounds. */
export class Seats {
  /** The entries that have a connection, the least recently used first. */
  private readonly taken = new Set<Seat>();
  private readonly calls = new Gate<Tree>(MAX_CONNECTIONS, MAX_CALLS_PER_TREE);
  private readonly starts = new Gate<Tree>(MAX_STARTING, MAX_STARTING);
  private readonly resourceName: string;
  private isClosed = false;

  constructor(
    private readonly spec: ServerSpec,
    private readonly clock: Clock,
    private readonly events: SeatEvents,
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
    const seat = await runtime.use(this.resourceName, async () => this.newSeat());
    const attempt = async (): ReturnType<Seats["call"]> => {
      const connection = await this.connect(seat, context);
      const result = await connection.call(name, args, signal);
      const isFresh = (seat.answeredOn ?? connection) !== connection;
      seat.answeredOn = connection;
      return { result, isFresh };
    };
    return this.calls.pass(agent.tree, signal, async () => {
      seat.calls++;
      try {
        return await attempt();
      } catch (error) {
        if (error instanceof SessionLost && seat.answeredOn) return await attempt();
        throw error;
      } finally {
        seat.calls--;
      }
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.taken].map((seat) => seat.close()));
  }

  private newSeat(): Seat {
    const seat: Seat = {
      calls: 0,
      close: async () => {
        this.taken.delete(seat);
        await seat.connection?.close();
      },
    };
    return seat;
  }

  private async connect(seat: Seat, { agent, signal }: ToolContext): Promise<Connection> {
    if (this.isClosed) {
      throw new Problem(
        409,
        `The MCP server "${this.spec.name}" has just been changed or removed.`,
      );
    }
    this.taken.delete(seat);
    if (!seat.connection || seat.connection.hasEnded) {
      const isFull = this.taken.size >= MAX_CONNECTIONS;
      const idle = isFull ? [...this.taken].find(({ calls }) => calls === 0) : undefined;
      const vacated = Promise.all([idle?.close(), seat.connection?.close()]);
      const connection: Connection = new Connection(this.spec, this.clock, () => {
        this.events.onListChanged(connection);
      });
      seat.connection = connection;
      seat.opened = vacated
        .then(() => this.starts.pass(agent.tree, signal, () => connection.open(signal)))
        .then(
          () => this.events.onOpened(connection),
          async (error: unknown) => {
            await connection.close();
            throw error;
          },
        );
    }
    this.taken.add(seat);
    const { connection, opened } = seat;
    await unlessAborted(opened!, signal);
    return connection;
  }
}
