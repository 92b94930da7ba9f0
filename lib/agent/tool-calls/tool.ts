import type { AskAnswer, AskRequest } from "@/lib/domain/asks";
import { argumentsOf, type ToolCallPart } from "@/lib/domain/message";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import type { Json, JsonObject } from "@/lib/util/json";
import type { ToolAnswer } from "../conversation";
import type { ReplyNotes } from "../reply-review";

export interface SessionResource {
  close(): Promise<void>;
}

/** A live session's expensive resources, such as connections. Never conversation or results. */
export interface SessionRuntime {
  /** Opens the resource of this name, unless it is open already. */
  use<Opened extends SessionResource>(name: string, open: () => Promise<Opened>): Promise<Opened>;
}

export interface ToolContext {
  agent: Agent;
  callId: string;
  /** A tool must return promptly once this aborts: the engine waits for it. */
  signal: AbortSignal;
  runtime: SessionRuntime;
  /** What a person said, if the call needed to ask. */
  answer?: AskAnswer;
}

/** What a call requires before it may run. */
export interface ToolRequirements {
  /** A read-only chat refuses it. */
  changesThings: boolean;
  /** An automatic chat skips approvals, but not questions. */
  ask?: AskRequest;
}

export const needsNothing = (): ToolRequirements => ({ changesThings: false });

/** A tool that `shares` the workspace sets other agents to work, who may read or change it. */
export type WorkspaceUse = "none" | "reads" | "changes" | "shares";

interface ToolDescription {
  name: string;
  description: string;
  /** `resultSchema` is the activation's own, if it has one. */
  parameters(resultSchema: JsonObject | null): JsonObject;
}

/** Work that goes on beside its agent, which is parked meanwhile and so holds no slot. */
export interface DetachedWork {
  /** A function of stored rows. The tool's `run` is called only once the work is `over`. */
  stageOf(agent: Agent, callId: string): "new" | "under-way" | "over";
  /** Stores the rows that set it going. The call is in row `seq`. */
  begin(tx: Transaction, agent: Agent, callId: string, seq: number): void;
}

export interface Tool extends ToolDescription {
  /** Running the same call again after a crash does no harm: it reads, or is keyed by its id. */
  repeatable: boolean;
  /** Decides which calls of the same reply it waits for. */
  workspace: WorkspaceUse;
  /** For a tool that reads: whether this call writes too, and so runs alone and only once. */
  changesWorkspace?(args: Json | undefined): boolean;
  /** Offered whatever a session's list says. */
  alwaysOffered?: true;
  /** Whose requests leave out its definition. They reach it through `more_tools`. */
  omitted?: "for-children" | "always";
  detached?: DetachedWork;
  /** A function of the arguments and stored rows. What it throws refuses the call. */
  needs(args: Json, agent: Agent): ToolRequirements;
  /** What it throws goes to the model as an error. */
  run(args: Json, context: ToolContext): Promise<string | ToolAnswer>;
}

export function isRepeatable(tool: Tool | undefined, call: ToolCallPart): boolean {
  return tool?.repeatable === true && !tool.changesWorkspace?.(argumentsOf(call));
}

export function workspaceUseOf(tool: Tool | undefined, call: ToolCallPart): WorkspaceUse {
  return tool?.changesWorkspace?.(argumentsOf(call)) ? "changes" : (tool?.workspace ?? "none");
}

/** The tool that ends work. It runs after its sibling calls, in the batch that stores its answer. */
export interface ClosingTool extends ToolDescription {
  /**
   * `reply` is stored after the answers, as if the model had said it. `shown` is what a
   * review found in the call's strings.
   */
  conclude(
    tx: Transaction,
    agent: Agent,
    call: ToolCallPart,
    seq: number,
    shown: ReplyNotes | undefined,
  ): ToolAnswer & { reply?: string };
}

/** Tools that come and go. The list is replaced when it changes, and only then. */
export interface ToolSource {
  readonly tools: readonly Tool[];
}

/**
 * This is Skein's tool if an admin has set a search endpoint, and otherwise the provider's, if any.
 */
export const WEB_SEARCH = "web_search";

type ToolOrigin = "built-in" | "sources";

export class Toolbox {
  private readonly fixed: Tool[] = [];
  private sourceLists: (readonly Tool[])[] = [];
  private current: readonly Tool[] = [];

  constructor(
    readonly closing: ClosingTool,
    private readonly sources: readonly ToolSource[] = [],
  ) {}

  add(...tools: Tool[]): void {
    this.fixed.push(...tools);
    this.rebuild();
  }

  /** The same list for as long as the tools are the same. */
  get tools(): readonly Tool[] {
    if (this.sources.some((source, at) => source.tools !== this.sourceLists[at])) this.rebuild();
    return this.current;
  }

  named(name: string): Tool | undefined {
    return this.tools.find((tool) => tool.name === name);
  }

  isAlwaysOffered(name: string): boolean {
    return name === this.closing.name || this.named(name)?.alwaysOffered === true;
  }

  names(): string[] {
    return [...this.tools, this.closing].map((tool) => tool.name);
  }

  /** The closing tool is offered besides these, whatever the session's list says. */
  offeredTo({ session }: Agent): readonly Tool[] {
    return this.tools.filter(
      (tool) => tool.alwaysOffered ?? session.tools?.includes(tool.name) ?? true,
    );
  }

  /** The offered tools whose definitions go with every request. A fork gets what its parent does. */
  sentTo(agent: Agent): Tool[] {
    return this.offeredTo(agent).filter((tool) => !this.isOmitted(agent, tool));
  }

  /** The other offered tools: all of them, or only those of one origin. */
  omittedFor(agent: Agent, origin?: ToolOrigin): Tool[] {
    return this.offeredTo(agent).filter(
      (tool) => this.isOmitted(agent, tool) && (!origin || origin === this.originOf(tool)),
    );
  }

  /** Tools that come later are omitted, so that they do not change the start of its requests. */
  pinSentTools(tx: Transaction, agent: Agent): void {
    if (agent.session.sentTools) return;
    const sent = this.tools.filter((tool) => this.originOf(tool) === "sources" && !tool.omitted);
    tx.updateSession(agent, { sentTools: sent.map(({ name }) => name) });
  }

  /** What to tell an agent that names a tool that it is not offered. */
  describeMissing(agent: Agent, name: string): string {
    const names = [...this.offeredTo(agent), this.closing].map((tool) => tool.name).join(", ");
    return `There is no tool named ${JSON.stringify(name)}. Your tools are: ${names}.`;
  }

  private originOf(tool: Tool): ToolOrigin {
    return this.fixed.includes(tool) ? "built-in" : "sources";
  }

  private isOmitted({ session }: Agent, tool: Tool): boolean {
    const { name, omitted } = tool;
    const { sentTools } = session;
    if (sentTools && this.originOf(tool) === "sources") return !sentTools.includes(name);
    return omitted === "always" || (omitted === "for-children" && session.persona === "child");
  }

  private rebuild(): void {
    this.sourceLists = this.sources.map((source) => source.tools);
    this.current = [...this.fixed, ...this.sourceLists.flat()];
  }
}
