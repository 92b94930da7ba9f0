/** All that the audit log records, each with the words that stand between who and what. */
export const AUDIT_PHRASES = {
  "invite.created": "created",
  "invite.revoked": "revoked",
  "person.joined": "joined as",
  "person.linked": "linked single sign-on to",
  "person.renamed": "changed their name to",
  "person.role-changed": "changed the role of",
  "person.removed": "removed",
  "password.changed": "changed the password of",
  "password.reset-issued": "issued a reset link for",
  "password.reset": "used a reset link for",
  "key.created": "created",
  "key.revoked": "revoked",
  "share.created": "made a link to",
  "share.revoked": "revoked a link to",
  "chat.access-changed": "changed who can see",
  "chat.handed-over": "handed over",
  "chat.deleted": "deleted",
  "approval.decided": "answered an approval in",
  "approval.mode-changed": "set the approval mode of",
  "recipe.added": "added the recipe",
  "recipe.changed": "changed the recipe",
  "recipe.deleted": "deleted the recipe",
  "workflow.added": "saved the workflow",
  "workflow.changed": "changed the workflow",
  "workflow.deleted": "deleted the workflow",
  "settings.changed": "changed",
  "backup.restored": "restored",
} as const;
export type AuditAction = keyof typeof AUDIT_PHRASES;

/** Admins read this, so it holds no secret, and names a chat by its id, never by its title. */
export interface AuditEvent {
  action: AuditAction;
  /** What it was done to: an id, an email or a setting's name. */
  target: string;
  /** A few words on how, such as "member to viewer". */
  detail?: string;
}

export interface AuditEntry extends AuditEvent {
  seq: number;
  at: number;
  actor: { id: string; name: string };
  /** The target in words. A chat is called by its title only for a reader who may see it. */
  subject: string;
  /** Set if the target is a session that the reader may open. */
  sessionId?: string;
}

export interface AuditPage {
  /** Newest first. */
  entries: AuditEntry[];
  next: number | null;
}
