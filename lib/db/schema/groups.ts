import type { Deferral, WakeMode } from "@/lib/domain/session";

/** The children that a parent starts in one turn are a group, and so are those of one Retry. */
export interface GroupMembership {
  /** It is unique among the groups of one parent. */
  id: string;
  wake?: WakeMode;
  /** How often the group's results have waited so long that they woke the parent. */
  timeouts: number;
}

/** An agent's wait for the rest of a group, before it reads the notices that have come. */
export interface DeferralRecord extends Deferral {
  /** The notices from this place in its inbox on are not yet due. */
  fromInput: number;
  /** The group whose time is up at `dueAt`. */
  groupId: string;
}
