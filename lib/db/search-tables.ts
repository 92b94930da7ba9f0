import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Statement } from "./connection";

/**
 * One row for each thing that can be found, in order of arrival. It points to a message (`seq`),
 * to input that is still in the inbox (`inputId`), or else to the session's title.
 */
export const searchEntries = sqliteTable("search_entries", {
  id: integer("id").primaryKey(),
  sessionId: text("session_id").notNull(),
  seq: integer("seq"),
  inputId: text("input_id"),
});

/** One row: entries up to here are in the index. */
export const searchWatermark = sqliteTable("search_watermark", {
  indexedId: integer("indexed_id").notNull(),
});

/**
 * Run after the migrations, at every start. drizzle-kit knows neither virtual tables nor triggers,
 * and a migration that rebuilds a table drops the triggers on it.
 *
 * The triggers keep the entries in step within the very batch that stores a change, which costs
 * one small row. Reading the text and indexing it is left to `Indexer`.
 */
export const SEARCH_SCHEMA = [
  // No id may be used twice, or an entry could appear below the watermark.
  `create table if not exists search_entries (
    id integer primary key autoincrement, session_id text not null, seq integer, input_id text)`,
  "create index if not exists search_entries_by_session on search_entries (session_id)",
  `create index if not exists search_entries_unplaced on search_entries (session_id, input_id)
    where seq is null`,
  // Its row ids are the entries', and it keeps no text.
  `create virtual table if not exists search_trigrams using fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'trigram case_sensitive 1')`,
  "create table if not exists search_watermark (indexed_id integer not null)",
  "insert into search_watermark select 0 where not exists (select 1 from search_watermark)",

  `create trigger if not exists search_session_made after insert on sessions
    when new.title is not null begin
      insert into search_entries (session_id) values (new.id);
    end`,
  `create trigger if not exists search_session_renamed after update of title on sessions
    when new.title is not old.title begin
      delete from search_entries where session_id = new.id and input_id is null and seq is null;
      insert into search_entries (session_id) values (new.id);
    end`,
  `create trigger if not exists search_session_deleted after delete on sessions begin
      delete from search_entries where session_id = old.id;
    end`,
  `create trigger if not exists search_input_accepted after insert on inbox
    when new.message ->> 'userVisible' begin
      insert into search_entries (session_id, input_id) values (new.session_id, new.id);
    end`,
  // Input keeps its entry as it enters the conversation, so a search at that moment still finds it.
  `create trigger if not exists search_message_stored after insert on messages
    when new.user_visible and new.role <> 'tool' begin
      update search_entries set seq = new.seq, input_id = null
        where session_id = new.session_id and input_id = new.id and seq is null;
      insert into search_entries (session_id, seq) select new.session_id, new.seq where changes() = 0;
    end`,
  `create trigger if not exists search_input_withdrawn after update of message on inbox
    when new.message is null begin
      delete from search_entries where session_id = new.session_id and input_id = new.id and seq is null;
    end`,
  `create trigger if not exists search_entry_deleted after delete on search_entries begin
      delete from search_trigrams where rowid = old.id;
    end`,
];

/**
 * A branch's inherited messages are found in the chat that wrote them. Once that is deleted, this
 * gives each branch in the family entries of its own for them.
 */
export function copyInheritedSearchEntries(familyId: string): Statement {
  return {
    sql: `insert into search_entries (session_id, seq)
      select heir.id, messages.seq
        from sessions heir cross join json_each(heir.branch, '$.sources') source cross join messages
        where heir.family_id = ? and source.value ->> 'sessionId' not in (select id from sessions)
          and messages.session_id = source.value ->> 'sessionId'
          and messages.seq <= source.value ->> 'throughSeq' and user_visible and role <> 'tool'
      except select session_id, seq from search_entries
        where session_id in (select id from sessions where family_id = ?)
      order by 2`,
    args: [familyId, familyId],
  };
}
