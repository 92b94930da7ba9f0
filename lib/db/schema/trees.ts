import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, unique } from "drizzle-orm/sqlite-core";
import type { AskAnswer, ApprovalMode, AskRequest, StandingAnswer } from "@/lib/domain/asks";
import type { MentionPlace } from "@/lib/domain/mentions";
import type { InputMode, MessageNotes, Role } from "@/lib/domain/message";
import type { Actor, Author } from "@/lib/domain/principal";
import type { RecipeSetup } from "@/lib/domain/recipes";
import type {
  AnswerMode,
  Delivery,
  Effort,
  Execution,
  InterruptedAttempt,
  OpenedBy,
  Pause,
  StopReason,
  Visibility,
} from "@/lib/domain/session";
import type { ShownFile } from "@/lib/domain/shown-files";
import type { StoredMessage, StoredPart } from "@/lib/domain/stored-parts";
import type { CallUsage, Usage } from "@/lib/domain/usage";
import type { Json, JsonObject } from "@/lib/util/json";
import type { DeferralRecord, GroupMembership } from "./groups";
import type { TrialRecord } from "./trials";

// Free text lives in JSON columns, because libSQL cuts a plain text value at a NUL.
const AS_JSON = { mode: "json" } as const;
const AS_FLAG = { mode: "boolean" } as const;

/**
 * `idle` has no turn. The others have one: `queued` for its next step, `running` one, or `parked`
 * until input arrives or a child settles. Only `running` holds a slot.
 */
export type Phase = "idle" | "queued" | "running" | "parked";

/** Counts what has been said in a chat, to work out who has unread messages and mentions. */
export interface ChatActivity {
  /** People's messages and the agent's answers so far. */
  count: number;
  /** Who wrote the latest. */
  authorId: string;
  /** By person, the count at the latest message that mentions them. */
  mentions: Record<string, number>;
  /** Where the latest mentions are, oldest first. Release 0.1.0 did not store this. */
  places?: StoredMention[];
}

export interface StoredMention extends MentionPlace {
  personId: string;
  /** The chat's count at that message. */
  count: number;
}

/** An approval or a question, kept until its call has been answered. */
export interface AskRecord extends AskRequest {
  id: string;
  callId: string;
  createdAt: number;
  answer?: AskAnswer;
}

/** It holds only for one revision of one model. What 0.1.0 stored has none, and is learnt again. */
interface LearntRoom {
  revision?: string;
  roomChars: number;
}

/** The messages that one session wrote itself, up to and including `throughSeq`. */
export interface HistoryRange {
  sessionId: string;
  throughSeq: number;
}

/** How a chat was branched from another. */
export interface BranchRecord {
  /** The rows that it inherits, oldest first. They outlive the chats that wrote them. */
  sources: HistoryRange[];
  /** The chat that it was made from, and the message there that was edited or regenerated. */
  chatId: string;
  seq: number;
  /** Recognises a repeat of the request that made it. Branches from 0.1.0 have none. */
  requestKey?: string;
}

/** What is known of a model that is down. */
export interface Outage {
  /** The latest failure. */
  cause: string;
  /** No wait will end it, as with a wrong key. */
  needsPerson: boolean;
  /** A probe has failed too, so the fault is not that of one request. */
  isConfirmed: boolean;
  /** Requests in a row that have failed. */
  tries: number;
  triedAt: number;
  nextTryAt: number;
}

/** An agent's wait for a model that is down. */
export interface HoldRecord extends Outage {
  model: string;
  /** See `Models.fingerprintOf`. Holds with the same one wait for the same outage. */
  fingerprint: string;
  since: number;
}

/** A tree's wait for a spending cap to lift. */
export interface CapPause {
  /** Whose chat it was at the time. Handing the chat over does not lift the pause. */
  owner: { id: string; name: string };
  pause: Required<Pause>;
}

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
    tools: text("tools", AS_JSON).$type<string[]>(),
    setup: text("setup", AS_JSON).$type<RecipeSetup>(),
    /** This many rows are by reference: a fork's from its parent, a branch's from its sources. */
    inheritedSeq: integer("inherited_seq").notNull(),
    /** Null for a chat. */
    execution: text("execution").$type<Execution>(),
    createdAt: integer("created_at").notNull(),

    /** Null until someone names the chat or writes in it. */
    title: text("title"),
    visibility: text("visibility").$type<Visibility>().notNull(),
    /** Null follows the server's default, until the first reply. */
    model: text("model"),
    effort: text("effort").$type<Effort>(),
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
    begunCalls: text("begun_calls", AS_JSON).$type<string[]>().notNull(),
    asks: text("asks", AS_JSON).$type<AskRecord[]>().notNull(),
    /** What a model's overflow errors have shown about how much conversation it can take. */
    overflow: text("overflow", AS_JSON).$type<LearntRoom>(),
    /** Model calls since a person's message or a child's result. */
    steps: integer("steps").notNull(),
    hold: text("hold", AS_JSON).$type<HoldRecord>(),
    deferral: text("deferral", AS_JSON).$type<DeferralRecord>(),
    lastModel: text("last_model"),
    /** The working directory, from the top of the workspace. */
    cwd: text("cwd").notNull(),
    /** The one in which a child began. Null for those of 0.1.0. */
    firstCwd: text("first_cwd"),
    /** The person for whom it works now. */
    asker: text("asker", AS_JSON).$type<Actor>(),
    /** Which of the tools that come and go its requests define. Null before the first. */
    sentTools: text("sent_tools", AS_JSON).$type<string[]>(),
    usage: text("usage", AS_JSON).$type<Usage>().notNull(),
    treeUsage: text("tree_usage", AS_JSON).$type<Usage>().notNull(),

    // Only for a chat.
    /** The people that its owner has opened it to. */
    memberIds: text("member_ids", AS_JSON).$type<string[]>().notNull(),
    answers: text("answers").$type<AnswerMode>().notNull(),
    /** The title is a person's or a model's, and not just the opening of the first message. */
    isNamed: integer("is_named", AS_FLAG).notNull(),
    news: text("news", AS_JSON).$type<ChatActivity>(),
    stop: text("stop", AS_JSON).$type<Pause>(),
    approvals: text("approvals").$type<ApprovalMode>().notNull(),
    standingAnswers: text("standing_answers", AS_JSON).$type<StandingAnswer[]>().notNull(),
    /** Asks that wait for a person anywhere in the tree. */
    openAsks: integer("open_asks").notNull(),
    /** Crashes during the current turn. */
    crashes: integer("crashes").notNull(),
    /** What the tree had spent when a person last renewed its budget. */
    budgetFrom: text("budget_from", AS_JSON).$type<Usage>(),
    budgetPause: text("budget_pause", AS_JSON).$type<Pause>(),
    capPause: text("cap_pause", AS_JSON).$type<CapPause>(),
    outagePause: text("outage_pause", AS_JSON).$type<Pause>(),
    /** While it answers a message on a spent budget, the model calls that it has left. */
    spareCalls: integer("spare_calls"),

    /** The trial that it is, or that it works for. */
    trialId: text("trial_id"),
    /** Only for the trial itself. */
    trial: text("trial", AS_JSON).$type<TrialRecord>(),

    // Only for a branch.
    /** The first chat, from which it descends by one branch or several. */
    familyId: text("family_id"),
    branch: text("branch", AS_JSON).$type<BranchRecord>(),
  },
  (table) => [
    index("sessions_by_root").on(table.rootId),
    // Holds all that decides who may read a chat, so that a list passes over the others' cheaply.
    index("sessions_chats")
      .on(table.updatedAt, table.id, table.ownerId, table.visibility, table.memberIds)
      .where(sql`parent_id is null`),
    index("sessions_by_family")
      .on(table.familyId)
      .where(sql`family_id is not null`),
    index("sessions_unfinished")
      .on(table.rootId)
      .where(sql`phase <> 'idle'`),
    index("sessions_capped")
      .on(table.rootId)
      .where(sql`cap_pause is not null`),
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

/** A child's place in its tree. An external child under caller delivery is in no catalog. */
export type ChildEntry = CatalogRow & { unlisted?: true };

/** What an external child has in place of a conversation. */
export interface ExternalState {
  /** Null once its program has been started. */
  task: string | null;
  isApproved: boolean;
  /** From its ending until a notice or a workflow's journal holds it. */
  report: { result: Json; text: string } | null;
  /** Only if the catalog does not hold it. */
  entry?: ChildEntry;
}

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
    quiet: integer("quiet", AS_FLAG).notNull(),
    /** Null asks for a summary. */
    schema: text("schema", AS_JSON).$type<JsonObject>(),
    openedBy: text("opened_by").$type<OpenedBy>(),
    createdAt: integer("created_at").notNull(),

    /** The Retry action whose results it carries, until its recipient takes them over. */
    retryId: text("retry_id"),
    /** Without one, its notice is never deferred. */
    group: text("group", AS_JSON).$type<GroupMembership>(),
    /** When it last joined the queue: at creation, or on waking with no slot free. */
    queuedAt: integer("queued_at").notNull(),
    /** When it first got a slot. */
    startedAt: integer("started_at"),
    workedMs: integer("worked_ms").notNull(),
    workingSince: integer("working_since"),
    attempts: text("attempts", AS_JSON).$type<InterruptedAttempt[]>().notNull(),
    rejectedResults: integer("rejected_results").notNull(),
    reminders: integer("reminders").notNull(),
    /** The row with its latest text. */
    textSeq: integer("text_seq"),
    /** The row and the call whose arguments are its result. */
    resultSeq: integer("result_seq"),
    resultCallId: text("result_call_id"),
    /** The files that its result names, if it names any. */
    resultFiles: text("result_files", AS_JSON).$type<ShownFile[]>(),
    /** Null for a local child. */
    external: text("external", AS_JSON).$type<ExternalState>(),
    /** Set once, by the first of capture, failure and cancellation. Admission closes with it. */
    stopReason: text("stop_reason").$type<StopReason>(),
    error: text("error", AS_JSON).$type<string>(),
    cleanupError: text("cleanup_error", AS_JSON).$type<string>(),
    /** Set together with the notice. */
    settledAt: integer("settled_at"),
  },
  (table) => [
    index("activations_by_root").on(table.rootId),
    unique("activations_key").on(table.parentId, table.key),
    unique("activations_number").on(table.childId, table.number),
  ],
);

/** How a reply or a summary was made: enough to rebuild its request from the rows before it. */
export interface StepRecord {
  profile: string;
  usage: CallUsage;
  startedAt: number;
  /** Only for a reply: the characters of conversation in its request. */
  chars?: number;
  /** Only for a summary: the room, in characters, that decided how much was quoted. */
  room?: number;
  /** Opaque data that its model wants back, such as signed reasoning. It never leaves the server. */
  replay?: Json;
}

export const messages = sqliteTable(
  "messages",
  {
    sessionId: text("session_id").notNull(),
    seq: integer("seq").notNull(),
    id: text("id").notNull(),
    role: text("role").$type<Role>().notNull(),
    userVisible: integer("user_visible", AS_FLAG).notNull(),
    agentVisible: integer("agent_visible", AS_FLAG).notNull(),
    createdAt: integer("created_at").notNull(),
    author: text("author", AS_JSON).$type<Author>().notNull(),
    notes: text("notes", AS_JSON).$type<MessageNotes>().notNull(),
    step: text("step", AS_JSON).$type<StepRecord>(),
    parts: text("parts", AS_JSON).$type<StoredPart[]>().notNull(),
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
    message: text("message", AS_JSON).$type<StoredMessage>(),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.id] }),
    index("inbox_pending")
      .on(table.rootId, table.position)
      .where(sql`message is not null`),
  ],
);

export type SessionRow = typeof sessions.$inferSelect;
export type CatalogRow = typeof catalog.$inferSelect;
export type ActivationRow = typeof activations.$inferSelect;
export type MessageRow = typeof messages.$inferSelect;
export type InputRow = typeof inbox.$inferSelect & { message: StoredMessage };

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
> &
  Partial<Pick<SessionRow, "setup" | "effort" | "familyId" | "branch" | "trial" | "firstCwd">>;
