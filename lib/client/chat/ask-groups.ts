import type { Ask } from "@/lib/domain/asks";
import { getOrCreate } from "@/lib/util/maps";

export interface AskGroup {
  key: string;
  label: string;
  asks: Ask[];
}

/** Approvals that one answer could cover belong together, and so do all questions. */
export function groupSimilarAsks(asks: Ask[]): AskGroup[] {
  const groups = new Map<string, AskGroup>();
  for (const ask of asks) {
    const { kind, title, scopes } = ask;
    const { key, label } =
      kind === "question"
        ? { key: kind, label: "questions" }
        : (scopes.alike ?? scopes.chat ?? { key: title, label: title });
    getOrCreate(groups, key, () => ({ key, label, asks: [] })).asks.push(ask);
  }
  return [...groups.values()];
}
