import { sql } from "drizzle-orm";
import { messages } from "@/lib/db/schema/trees";

/** The activation whose notice a row is. */
export const NOTICE_ACTIVATION_ID = sql<
  string | null
>`${messages.notes} ->> '$.delivered.activationId'`;

/** If a row begins a pass, the activations whose notices the pass holds, as JSON. */
export const NOTICES_IN_PASS = sql`case when ${messages.notes} -> '$.pass' is not null then (
  select json_group_array(held.notes ->> '$.delivered.activationId')
  from json_each(${messages.notes}, '$.pass.seqs') as place
  cross join messages as held on held.session_id = ${messages.sessionId} and held.seq = place.value
  where held.notes -> '$.delivered' is not null) end`;

interface ReadingFacts {
  noticeOf: string | null;
  noticesInPass: string[] | null;
  /** A model wrote the row. */
  isReply: boolean;
}

/**
 * Returns a function that takes one conversation's rows in order, and gives for each the
 * activations whose notices its request was the first to hold.
 */
export function createReadTracker(): (row: ReadingFacts) => string[] {
  let inRequest: string[] = [];
  return ({ noticeOf, noticesInPass, isReply }) => {
    if (noticeOf !== null) inRequest.push(noticeOf);
    if (noticesInPass !== null) inRequest = [...noticesInPass];
    return isReply ? inRequest.splice(0) : [];
  };
}
