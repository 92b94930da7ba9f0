// The fan-out, as every contender must do it. The model's reply depends on the request alone.

export const CALLS_PER_CHILD = 3;
export const CHUNK_GAP_MS = 10;
const CHUNKS_PER_CALL = 50;
const CHARS_PER_CHUNK = 20;
export const CHARS_PER_CHILD = CALLS_PER_CHILD * CHUNKS_PER_CALL * CHARS_PER_CHUNK;
export const LAST_WORDS = "ALL DONE";

export const promptFor = (children: number): string => `FANOUT ${children}`;

/** A request, in no protocol's terms. */
export interface Heard {
  offered: string[];
  /** The tools that the model has called so far. */
  called: string[];
  /** All that users and tools have said. */
  text: string;
}

export interface Reply {
  chunks: string[];
  calls: [name: string, args: object][];
  /** How long the model takes to begin. */
  delayMs?: number;
}

/** What the model has served, by which a run is checked. */
export interface Tally {
  /** By the child's number. */
  calls: number[];
  /** The most results in any one request of the parent's. */
  results: number;
}

/** Each contender has its own name for the tool, and for its arguments. */
const DELEGATIONS: Record<string, (task: string, child: number) => object> = {
  delegate: (task, child) => ({ task, label: `job-${child}` }),
  task: (description) => ({ description, subagent_type: "worker" }),
  "agent-worker": (prompt) => ({ prompt }),
};

const delegates = (tool: string): boolean => tool in DELEGATIONS;

/** The number of the child that makes a request, or undefined for the parent. */
export function childOf({ called, text }: Heard): number | undefined {
  const child = called.some(delegates) ? null : /CHILD (\d+)/.exec(text);
  return child ? Number(child[1]) : undefined;
}

export function replyTo(heard: Heard, tally: Tally): Reply {
  const child = childOf(heard);
  if (child !== undefined) return childReply(child, heard, tally);

  const children = Number(/FANOUT (\d+)/.exec(heard.text)?.[1]);
  const tool = heard.offered.find(delegates);
  if (!children || !tool) throw new Error("The request is neither a parent's nor a child's.");
  if (!heard.called.some(delegates)) {
    const delegation = (_: unknown, number: number): [string, object] => [
      tool,
      DELEGATIONS[tool]!(`Do the job of CHILD ${number}.`, number),
    ];
    return { chunks: [], calls: Array.from({ length: children }, delegation) };
  }
  const results = new Set(heard.text.match(/RESULT \d+/g)).size;
  tally.results = Math.max(tally.results, results);
  return { chunks: results < children ? ["waiting"] : chunksEndingIn(LAST_WORDS), calls: [] };
}

function childReply(child: number, { called, offered }: Heard, { calls }: Tally): Reply {
  calls[child] = (calls[child] ?? 0) + 1;
  if (called.length < CALLS_PER_CHILD - 1) {
    const cheapTool = offered.includes("list_agents") ? "list_agents" : "list_files";
    return { chunks: chunksEndingIn("One moment."), calls: [[cheapTool, {}]] };
  }
  const summary = `RESULT ${child}`;
  return {
    chunks: chunksEndingIn(summary),
    calls: offered.includes("final_output") ? [["final_output", { summary }]] : [],
  };
}

function chunksEndingIn(words: string): string[] {
  const filler = Array.from({ length: CHUNKS_PER_CALL - 1 }, (_, at) => `lorem ipsum ${at}`);
  return [...filler, words].map((chunk) => chunk.padEnd(CHARS_PER_CHUNK));
}
