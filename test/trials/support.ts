import { OPERATOR } from "@/lib/domain/principal";
import type { NewTrials } from "@/lib/domain/trial-requests";
import type { Skein, TestSession } from "../engine/harness";

/** What a person does with trials, through whichever engine is running. */
export function trialsIn({ engine, chat, session }: Pick<Skein, "engine" | "chat" | "session">) {
  const start = async (request: NewTrials, key?: string) =>
    (await engine().trials.start(OPERATOR, chat.id, request, key)).trialIds.map(session);
  return {
    start,
    /** The scripted model knows the trial by this name. */
    tryAgain: async ({ id }: TestSession, name: string) =>
      (await start({ children: [{ id, task: `Task ${name}.` }] }))[0]!,
    compare: async ({ id }: { id: string }) =>
      (await engine().trials.compare(OPERATOR, chat.id, [id])).comparisons[0]!,
    changes: async ({ id }: TestSession) =>
      (await engine().trials.changes(OPERATOR, chat.id, id)).files,
    adopt: (...trials: TestSession[]) =>
      engine().trials.adopt(
        OPERATOR,
        chat.id,
        trials.map(({ id }) => id),
      ),
    discard: ({ id }: TestSession) => engine().trials.discard(OPERATOR, chat.id, id),
  };
}
