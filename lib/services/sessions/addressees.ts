import { mayRead } from "@/lib/access/policy";
import type { Database } from "@/lib/db/connection";
import { findMentions, mentionsAgent, withLabels, type Mention } from "@/lib/domain/mentions";
import { readTeam } from "@/lib/store/people";
import type { Agent } from "@/lib/store/tree";

export interface Addressees {
  /** It is for the chat's people, and asks nothing of its agent. */
  isTalk: boolean;
  /** Those whom it mentions, and who can see the chat. */
  mentionedIds: string[];
  mentions: Mention[];
}

/** Whom a person's text is for, if it is sent to this session or to a branch of it. */
export async function addresseesOf(db: Database, agent: Agent, text: string): Promise<Addressees> {
  const team = text.includes("@") ? withLabels(await readTeam(db)) : [];
  const mentions = findMentions(text, team);
  const named = new Set(mentions.flatMap(({ people }) => people));
  return {
    isTalk: agent.session.answers === "mentioned" && !mentionsAgent(mentions),
    mentionedIds: team
      .filter((person) => named.has(person) && mayRead(person, agent.tree.root.session))
      .map((person) => person.id),
    mentions,
  };
}
