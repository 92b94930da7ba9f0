import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type * as Protocol from "@modelcontextprotocol/sdk/types.js";
import { unlessAborted, type Clock } from "@/lib/util/clock";
import type { JsonObject } from "@/lib/util/json";
import { errorMessage, Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { redactError } from "./secrets";
import type { McpServerSpec } from "./server-spec";

const ANSWER_DEADLINE_MS = 30_000;
const CALL_DEADLINE_MS = 300_000;
/** What a server may send from one call to the next. */
const MAX_BYTES = 10_000_000;
const MAX_MESSAGES = 5_000;
const MAX_LIST_PAGES = 20;

/** The server turned the request away unread, as it does a session that it no longer knows. */
export class McpSessionLost extends Problem {}

/** The server is healthy, but answered this request with a protocol error. */
export class McpRefusal extends Problem {}

/** One conversation with a server. Every failure is a Problem that holds no secret. */
export class McpConnection {
  private readonly ending = new AbortController();
  private received = { bytes: 0, messages: 0 };
  private transport: Transport | undefined;
  private closing: Promise<void> | undefined;
  private client!: Client;
  private protocol!: typeof Protocol;

  constructor(
    private readonly spec: McpServerSpec,
    private readonly clock: Clock,
    private readonly onListChanged: () => void = () => {},
  ) {}

  get hasEnded(): boolean {
    return this.ending.signal.aborted;
  }

  async open(signal?: AbortSignal): Promise<void> {
    const [{ Client }, { CfWorkerJsonSchemaValidator }, protocol] = await Promise.all([
      import("@modelcontextprotocol/sdk/client/index.js"),
      import("@modelcontextprotocol/sdk/validation/cfworker"),
      import("@modelcontextprotocol/sdk/types.js"),
    ]);
    const transport = await this.spec.createTransport({
      countBytes: (bytes) => this.countReceived(bytes, 0),
      fail: (why) => this.end(why),
    });
    transport.onmessage = transport.onerror = () => void this.countReceived(0, 1);
    this.transport = transport;
    this.protocol = protocol;
    // The SDK's default validator needs `eval`.
    const jsonSchemaValidator = new CfWorkerJsonSchemaValidator();
    this.client = new Client({ name: "skein", version: "1" }, { jsonSchemaValidator });
    this.client.setNotificationHandler(protocol.ToolListChangedNotificationSchema, () => {
      this.onListChanged();
    });
    try {
      await this.exchange(ANSWER_DEADLINE_MS, signal, () => this.client.connect(transport));
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  listTools(): Promise<Protocol.Tool[]> {
    return this.exchange(ANSWER_DEADLINE_MS, undefined, async () => {
      const tools: Protocol.Tool[] = [];
      if (!this.client.getServerCapabilities()?.tools) return tools;
      let cursor: string | undefined;
      for (let pages = 0; pages === 0 || (cursor && pages < MAX_LIST_PAGES); pages++) {
        const request = { method: "tools/list", params: { cursor } };
        const page = await this.client.request(request, this.protocol.ListToolsResultSchema);
        tools.push(...page.tools);
        cursor = page.nextCursor;
      }
      return tools;
    });
  }

  call(name: string, args: JsonObject, signal: AbortSignal): Promise<Protocol.CallToolResult> {
    this.received = { bytes: 0, messages: 0 };
    const request = { method: "tools/call", params: { name, arguments: args } };
    return this.exchange(CALL_DEADLINE_MS, signal, (cancelled) =>
      // Our own deadline comes first.
      this.client.request(request, this.protocol.CallToolResultSchema, {
        signal: cancelled,
        timeout: 2 * CALL_DEADLINE_MS,
      }),
    );
  }

  /** Resolves once the server has been told, or its process has ended. */
  async close(): Promise<void> {
    this.end("was disconnected");
    await this.closing;
  }

  private end(why: string): void {
    if (this.hasEnded) return;
    this.ending.abort(this.failure(why));
    this.closing = this.transport?.close();
  }

  private countReceived(bytes: number, messages: number): boolean {
    if ((this.received.bytes += bytes) > MAX_BYTES) {
      this.end(`sent more than ${pluralize(MAX_BYTES, "byte")}`);
    }
    if ((this.received.messages += messages) > MAX_MESSAGES) {
      this.end(`sent more than ${pluralize(MAX_MESSAGES, "message")}`);
    }
    return !this.hasEnded;
  }

  private async exchange<Result>(
    deadlineMs: number,
    signal: AbortSignal | undefined,
    work: (cancelled: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const stopped = AbortSignal.any([this.ending.signal, signal ?? []].flat());
    stopped.throwIfAborted();
    // The SDK never stops listening to a signal, and would cancel a call that is long over.
    const cancelled = new AbortController();
    const cancelDeadline = this.clock.after(deadlineMs, () => {
      this.end(`did not answer within ${pluralize(deadlineMs / 1000, "second")}`);
    });
    try {
      return await unlessAborted(work(cancelled.signal), stopped);
    } catch (error) {
      if (stopped.aborted) cancelled.abort("Stopped");
      stopped.throwIfAborted();
      throw this.toProblem(error);
    } finally {
      cancelDeadline();
    }
  }

  /** Only the server's own protocol errors are quoted. A proxy's page may echo our headers. */
  private toProblem(error: unknown): Problem {
    if (error instanceof this.protocol.McpError) {
      return this.failure(`answered: ${redactError(errorMessage(error), this.spec)}`, McpRefusal);
    }
    const { code } = error as { code?: unknown };
    const status = typeof code === "number" && code > 0 ? code : undefined;
    const advice = status === 401 || status === 403 ? ". Check its headers" : "";
    const why = status ? `answered with status ${status}${advice}` : "does not answer in MCP";
    if (status !== 400 && status !== 404) return this.failure(why);
    this.end(why);
    return this.failure(why, McpSessionLost);
  }

  private failure(why: string, Kind = Problem): Problem {
    return new Kind(422, `The MCP server "${this.spec.name}" ${why.replace(/\.?$/, ".")}`);
  }
}
