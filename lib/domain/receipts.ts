import type { JsonObject } from "@/lib/util/json";
import type { Delivery, StopReason } from "./session";
import type { ShownFile } from "./shown-files";

/** How one activation's ending reached its recipient. */
export interface Receipt {
  activationId: string;
  activationNumber: number;
  childId: string;
  parentId: string;
  stopReason: StopReason;
  /** Under `caller` there is no notice, so all that follows `resultSeq` is null. */
  delivery: Delivery;
  finishedAt: number;
  /** The child's message that holds its result, if one does. */
  resultSeq: number | null;
  /** When the notice was stored in the parent's inbox. */
  deliveredAt: number | null;
  /** The notice's place in the parent's conversation. Null while it is in the inbox. */
  noticeSeq: number | null;
  /** When the first stored step whose request held the notice began, and that step's place. */
  readAt: number | null;
  readSeq: number | null;
  /** The notice could not fit in the parent's context, so that step held only part of it. */
  shortened: boolean;
}

/** A child's latest result that conforms to the schema that it was started with. */
export interface ChildResult {
  childId: string;
  /** The activation that gave it, which need not be the latest. */
  activationNumber: number;
  /** The schema's fields in its order, and then any others that the result has. */
  fields: string[];
  result: JsonObject;
  /** The files that its strings name. */
  files?: ShownFile[];
}
