import type { Ask, AskScope } from "@/lib/domain/asks";
import type { Session } from "@/lib/domain/session";
import { agentsWithAsks, openAsksOf } from "@/lib/store/status";
import type { Agent } from "@/lib/store/tree";

const SHOWN_ASKS = 50;

type AskFields = Pick<
  Session,
  "approvals" | "standingAnswers" | "openAsks" | "asks" | "unlistedAsks"
>;

/** Only for those who have access to the chat, never a link: an ask quotes a tool's arguments. */
export function askFieldsOf(agent: Agent): AskFields {
  const { approvals, standingAnswers, openAsks } = agent.tree.root.session;
  const inTree = agentsWithAsks(agent.tree).flatMap((asker) =>
    openAsksOf(asker).map((ask) => ({ ask, asker })),
  );
  const counts = new Map<string, number>();
  for (const { key } of inTree.flatMap(({ ask }) => Object.values(ask.scopes).filter(Boolean))) {
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const countIn = (scope: AskScope | undefined): number | undefined =>
    scope && counts.get(scope.key);
  const within = inTree.filter(({ asker }) => asker.runsUnder(agent));
  const asks = within
    .toSorted((a, b) => a.ask.createdAt - b.ask.createdAt)
    .slice(0, SHOWN_ASKS)
    .map(({ ask: { id, kind, title, detail, options, scopes, callId, createdAt }, asker }): Ask => {
      const covers = { chat: countIn(scopes.chat), alike: countIn(scopes.alike) };
      return {
        id,
        kind,
        title,
        detail,
        options,
        scopes,
        covers,
        callId,
        createdAt,
        asker: asker.actor,
      };
    });
  return { approvals, standingAnswers, openAsks, asks, unlistedAsks: within.length - asks.length };
}
