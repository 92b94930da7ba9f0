import type { ToolAnswer } from "@/lib/agent/conversation";
import type { Tool, ToolContext } from "@/lib/agent/tool-calls/tool";
import type { McpServerView } from "@/lib/domain/mcp";
import type { Clock } from "@/lib/util/clock";
import { shortDigestOf } from "@/lib/util/digest";
import { isJsonObject, type Json, type JsonObject } from "@/lib/util/json";
import { errorMessage, Problem } from "@/lib/util/problem";
import { toToolAnswer } from "./answer";
import { McpConnection, McpRefusal } from "./connection";
import { McpConnectionPool } from "./connection-pool";
import { settingsAmong } from "./secret-values";
import type { McpServerSpec } from "./server-spec";
import { buildToolList, type McpToolList, type McpTool } from "./tool-list";

const RETRY_MS = 60_000;
/** A list that is older is read again over the next connection that opens. */
const FRESH_MS = 60_000;
const RECONNECTED =
  "[This ran on a new connection. What the server kept from earlier calls is gone.]";

/** Connects only to list the tools. */
export async function fetchToolList(
  connection: McpConnection,
  spec: McpServerSpec,
): Promise<McpToolList> {
  try {
    await connection.open();
    return buildToolList(await connection.listTools(), spec);
  } finally {
    await connection.close();
  }
}

/** One server: what it was last known to offer, how it is doing, and the way to call it. */
export class McpServer {
  health: Pick<McpServerView, "status" | "error"> = { status: "connecting", error: null };
  private readonly pool: McpConnectionPool;
  private checking: { connection: McpConnection; done: Promise<void> } | undefined;
  private listedAt = -Infinity;
  private cancelRetry = (): void => {};
  private toRelist: { connection: McpConnection } | undefined;
  private isClosed = false;

  constructor(
    readonly spec: McpServerSpec,
    /** Kept while the server is down, so that an outage does not change the tools on offer. */
    public listing: McpToolList,
    private readonly clock: Clock,
    private readonly onListing: () => void,
  ) {
    this.pool = new McpConnectionPool(spec, clock, {
      onOpened: (connection) => {
        if (clock.steadyNow() - this.listedAt > FRESH_MS) void this.relist(connection);
      },
      onListChanged: (connection) => void this.relist(connection),
    });
  }

  /** Lists the tools over a connection of its own, and goes on trying until that works. */
  check(): Promise<void> {
    if (this.checking) return this.checking.done;
    this.cancelRetry();
    const connection = new McpConnection(this.spec, this.clock);
    const done = fetchToolList(connection, this.spec)
      .then(
        (listing) => this.adopt(listing),
        (error: unknown) => {
          this.health = { status: "failed", error: errorMessage(error) };
          if (!this.isClosed)
            this.cancelRetry = this.clock.after(RETRY_MS, () => void this.check());
        },
      )
      .finally(() => (this.checking = undefined));
    this.checking = { connection, done };
    return done;
  }

  toolFor(tool: McpTool): Tool {
    const { name, ownName, description, parameters, readOnly } = tool;
    const { name: server, trusted } = this.spec;
    const identity = identityOf(this.spec);
    const scopes = {
      chat: { key: `mcp:tool:${name}:${identity}`, label: `${ownName} of ${server}` },
      alike: { key: `mcp:server:${server}:${identity}`, label: `every tool of ${server}` },
    };
    return {
      name,
      description,
      parameters: () => parameters,
      repeatable: false,
      workspace: "none",
      needs(args) {
        const detail = JSON.stringify(objectOf(args), null, 2);
        const title = `Use ${ownName} of the MCP server ${server}`;
        const ask = trusted ? undefined : { kind: "approval" as const, title, detail, scopes };
        return { changesThings: !readOnly, ask };
      },
      run: (args, context) => this.call(ownName, objectOf(args), context),
    };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.cancelRetry();
    await Promise.all([this.checking?.connection.close(), this.pool.close()]);
  }

  private async call(name: string, args: JsonObject, context: ToolContext): Promise<ToolAnswer> {
    try {
      const { result, isFresh } = await this.pool.call(name, args, context);
      this.health = { status: "ready", error: null };
      const answer = toToolAnswer(result, this.spec);
      return isFresh ? { ...answer, text: `${RECONNECTED}\n${answer.text}` } : answer;
    } catch (error) {
      // Admins see this, and the words of a refusal may be about a private chat.
      const isFault = !context.signal.aborted && !(error instanceof McpRefusal);
      if (isFault) this.health = { status: "failed", error: errorMessage(error) };
      throw error;
    }
  }

  /** One request at a time, however many announcements come from however many connections. */
  private async relist(connection: McpConnection): Promise<void> {
    const isUnderWay = this.toRelist !== undefined;
    this.toRelist = { connection };
    if (isUnderWay) return;
    for (let served; served !== this.toRelist;) {
      served = this.toRelist;
      await served.connection.listTools().then(
        (tools) => this.adopt(buildToolList(tools, this.spec)),
        // The connection has gone. The next one asks again.
        () => (this.listedAt = -Infinity),
      );
    }
    this.toRelist = undefined;
  }

  private adopt(listing: McpToolList): void {
    this.health = { status: "ready", error: null };
    this.listedAt = this.clock.steadyNow();
    if (this.isClosed || JSON.stringify(listing) === JSON.stringify(this.listing)) return;
    this.listing = listing;
    this.onListing();
  }
}

/** An approval holds for this and not for the name, which another server can take. Keys may change. */
function identityOf({ target, values }: McpServerSpec): string {
  return shortDigestOf(JSON.stringify([target, settingsAmong(values)]));
}

function objectOf(args: Json): JsonObject {
  if (isJsonObject(args)) return args;
  throw new Problem(400, "The arguments must be a JSON object.");
}
