import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Attachment } from "@/lib/domain/attachments";

/** Where a message has begun to put an upload. */
export interface UploadPlacement {
  sessionId: string;
  messageId: string;
  path: string;
}

/** What people have uploaded and not yet sent. A row is stored before its files, and outlives them. */
export const uploads = sqliteTable("uploads", {
  id: text("id").primaryKey(),
  ownerId: text("owner_id").notNull(),
  createdAt: integer("created_at").notNull(),
  /** All that it takes in the file store. */
  bytes: integer("bytes").notNull(),
  attachment: text("attachment", { mode: "json" }).$type<Attachment>().notNull(),
  placement: text("placement", { mode: "json" }).$type<UploadPlacement>(),
});
export type UploadRow = typeof uploads.$inferSelect;
