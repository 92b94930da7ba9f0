import type { SnapshotEvent, UpdateEvent } from "@/lib/domain/events";
import { type Message, type Part, textOf } from "@/lib/domain/message";
import type { Card, Session } from "@/lib/domain/session";
import { NO_USAGE as usage } from "@/lib/domain/usage";

export const chat: Session = {
  id: "chat",
  parentId: null,
  rootId: "chat",
  title: "A chat",
  status: "idle",
  busy: false,
  pause: null,
  error: null,
  model: "openai/mock",
  effort: null,
  delegation: "background",
  ownerId: "admin",
  visibility: "private",
  memberIds: [],
  answers: "always",
  usage,
  treeUsage: usage,
  createdAt: 0,
  updatedAt: 0,
};

export function message(
  seq: number,
  parts: Part[] = [{ type: "text", text: `Text ${seq}` }],
  changes: Partial<Message> = {},
): Message {
  return {
    id: `m${seq}`,
    seq,
    role: parts[0]?.type === "tool-result" ? "tool" : "assistant",
    parts,
    text: textOf(parts),
    author: { kind: "agent", id: "chat", name: "Agent" },
    userVisible: true,
    agentVisible: true,
    notes: {},
    pending: false,
    createdAt: 0,
    ...changes,
  };
}

export function card(id: string, changes: Partial<Card> = {}): Card {
  return {
    id,
    parentId: "chat",
    activationId: `${id}-1`,
    activationNumber: 1,
    position: 0,
    callId: null,
    afterSeq: 0,
    label: id,
    provider: "spawn",
    mode: "local",
    execution: "background",
    delivery: "parent",
    model: "openai/mock",
    status: "running",
    stopReason: null,
    error: null,
    preview: null,
    rejectedResults: 0,
    attempts: [],
    queuedAt: 0,
    workedMs: 0,
    workingSince: null,
    usage,
    createdAt: 0,
    activity: null,
    tail: "",
    ...changes,
  };
}

export function snapshot(fields: Partial<SnapshotEvent> = {}): SnapshotEvent {
  const empty = {
    ancestors: [],
    messages: [],
    next: null,
    pending: [],
    draft: null,
    cards: [],
    workflows: [],
    threads: [],
  };
  return { type: "snapshot", sessionId: "chat", now: 0, session: chat, ...empty, ...fields };
}

export function update(fields: Partial<UpdateEvent>): UpdateEvent {
  return { type: "update", sessionId: "chat", ...fields };
}
