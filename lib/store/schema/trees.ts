import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, unique } from "drizzle-orm/sqlite-core";
import type { JsonObject } from "@/lib/domain/json";
import type { Author, InputMode, MessageContent, Notes, Part, Role } from "@/lib/domain/message";
import type {
  Delivery,
  Execution,
  InterruptedAttempt,
  Pause,
  StopReason,
  Usage,
  Visibility,
} from "@/lib/domain/session";

// Free text lives in JSON columns, because libSQL cuts a plain text value at a NUL.
const json = <Value>(name: string) => text(name, { mode: "json" }).$type<Value>();
const flag = (name: string) => integer(name, { mode: "boolean" });

/**
 * `idle` has no turn. The others have one: `queued` for its next step, `running` one, or `parked`
 * until input arrives or a child settles. Only `running` holds a slot.
 */
export type Phase = "idle" | "queued" | "running" | "parked";

export const sessions = sqliteTable(
  "sessions",
  {
    id: text("id").primaryKey(),
    rootId: text("root_id").notNull(),
    parentId: text("parent_id"),
    ownerId: text("owner_id").notNull(),
    /** Which system prompt it gets. A fork keeps its parent's. */
    persona: text("persona").$type<"chat" | "child">().notNull(),
    /** Null offers every tool. */
    tools: json<string[]>("tools"),
    /** A fork's conversation starts with this many of its parent's rows, by reference. */
    inheritedSeq: integer("inherited_seq").notNull(),
    /** Null for a chat. */
    execution: text("execution").$type<Execution>(),
    createdAt: integer("created_at").notNull(),

    /** Null until someone names the chat or writes in it. */
    title: text("title"),
    visibility: text("visibility").$type<Visibility>().notNull(),
    /** Null follows the server's default. */
    model: text("model"),
    delegation: text("delegation").$type<Execution>().notNull(),
    updatedAt: integer("updated_at").notNull(),

    phase: text("phase").$type<Phase>().notNull(),
    lastSeq: integer("last_seq").notNull(),
    /** Input accepted so far, which numbers the inbox. */
    lastInput: integer("last_input").notNull(),
    /** Input up to here is due whatever its mode, because a turn began after it arrived. */
    dueInput: integer("due_input").notNull(),
    /** Calls in rows up to here were stopped, and never run afterwards. */
    haltedSeq: integer("halted_seq").notNull(),
    /** Calls that are unsafe to repeat and may have begun. */
    begunCalls: json<string[]>("begun_calls").notNull(),
    /** Model calls since the last input. */
    steps: integer("steps").notNull(),
    lastModel: text("last_model"),
    usage: json<Usage>("usage").notNull(),
    treeUsage: json<Usage>("tree_usage").notNull(),

    // Only for a chat.
    stop: json<Pause>("stop"),
    /** Crashes during the current turn. */
    crashes: integer("crashes").notNull(),
    /** What the tree had spent when a person last renewed its budget. */
    budgetFrom: json<Usage>("budget_from"),
    budgetPause: json<Pause>("budget_pause"),
  },
  (table) => [
    index("sessions_by_root").on(table.rootId),
    index("sessions_chats")
      .on(table.updatedAt, table.id)
      .where(sql`parent_id is null`),
    index("sessions_unfinished")
      .on(table.rootId)
      .where(sql`phase <> 'idle'`),
  ],
);

/** Each parent's list of its children, written once. The key refuses duplicate membership. */
export const catalog = sqliteTable(
  "catalog",
  {
    childId: text("child_id").primaryKey(),
    parentId: text("parent_id").notNull(),
    rootId: text("root_id").notNull(),
    position: integer("position").notNull(),
    label: text("label").notNull(),
    provider: text("provider").notNull(),
    mode: text("mode").$type<"local" | "external">().notNull(),
    callId: text("call_id"),
    afterSeq: integer("after_seq").notNull(),
  },
  (table) => [unique("catalog_order").on(table.rootId, table.position)],
);

export const activations = sqliteTable(
  "activations",
  {
    id: text("id").primaryKey(),
    childId: text("child_id").notNull(),
    parentId: text("parent_id").notNull(),
    rootId: text("root_id").notNull(),
    number: integer("number").notNull(),
    key: text("key"),
    delivery: text("delivery").$type<Delivery>().notNull(),
    /** Whose ending cancels it. A parent does not wait for what the root owns. */
    ownedBy: text("owned_by").$type<"parent" | "root">().notNull(),
    /** Its notice wakes nobody. */
    quiet: flag("quiet").notNull(),
    /** Null asks for a summary. */
    schema: json<JsonObject>("schema"),
    createdAt: integer("created_at").notNull(),

    workedMs: integer("worked_ms").notNull(),
    workingSince: integer("working_since"),
    attempts: json<InterruptedAttempt[]>("attempts").notNull(),
    rejectedResults: integer("rejected_results").notNull(),
    reminders: integer("reminders").notNull(),
    /** The row with its latest text. */
    textSeq: integer("text_seq"),
    /** The row and the call whose arguments are its result. */
    resultSeq: integer("result_seq"),
    resultCallId: text("result_call_id"),
    /** Set once, by the first of capture, failure and cancellation. Admission closes with it. */
    stopReason: text("stop_reason").$type<StopReason>(),
    error: json<string>("error"),
    cleanupError: json<string>("cleanup_error"),
    /** Set together with the notice. */
    settledAt: integer("settled_at"),
  },
  (table) => [
    index("activations_by_root").on(table.rootId),
    unique("activations_key").on(table.parentId, table.key),
    unique("activations_number").on(table.childId, table.number),
  ],
);

/** How a reply was made: enough to rebuild its request from the rows before it. */
export interface StepRecord {
  profile: string;
  inputTokens: number;
  outputTokens: number;
  startedAt: number;
}

export const messages = sqliteTable(
  "messages",
  {
    sessionId: text("session_id").notNull(),
    seq: integer("seq").notNull(),
    id: text("id").notNull(),
    role: text("role").$type<Role>().notNull(),
    userVisible: flag("user_visible").notNull(),
    agentVisible: flag("agent_visible").notNull(),
    createdAt: integer("created_at").notNull(),
    author: json<Author>("author").notNull(),
    notes: json<Notes>("notes").notNull(),
    step: json<StepRecord>("step"),
    parts: json<Part[]>("parts").notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.seq] })],
);

/**
 * A row outlives its message, as a receipt: the key refuses the same input a second time. A
 * notice's id is made from its activation's, so that no activation can be delivered twice.
 */
export const inbox = sqliteTable(
  "inbox",
  {
    sessionId: text("session_id").notNull(),
    id: text("id").notNull(),
    rootId: text("root_id").notNull(),
    position: integer("position").notNull(),
    mode: text("mode").$type<InputMode>().notNull(),
    acceptedAt: integer("accepted_at").notNull(),
    /** Null once it is in the conversation, or withdrawn. */
    message: json<MessageContent>("message"),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.id] }),
    index("inbox_pending")
      .on(table.rootId, table.position)
      .where(sql`message is not null`),
  ],
);

/** System prompt, tools and model of past steps, once per tree. */
export const profiles = sqliteTable(
  "profiles",
  {
    rootId: text("root_id").notNull(),
    hash: text("hash").notNull(),
    profile: json<object>("profile").notNull(),
  },
  (table) => [primaryKey({ columns: [table.rootId, table.hash] })],
);

export type SessionRow = typeof sessions.$inferSelect;
export type CatalogRow = typeof catalog.$inferSelect;
export type ActivationRow = typeof activations.$inferSelect;
export type MessageRow = typeof messages.$inferSelect;
export type InputRow = typeof inbox.$inferSelect & { message: MessageContent };

/** What is given to make a session; the rest starts empty. */
export type SessionSettings = Pick<
  SessionRow,
  | "id"
  | "rootId"
  | "parentId"
  | "ownerId"
  | "persona"
  | "tools"
  | "inheritedSeq"
  | "execution"
  | "title"
  | "visibility"
  | "model"
  | "delegation"
>;
