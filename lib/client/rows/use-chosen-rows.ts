import { useMemo, useState } from "react";
import { useLive } from "../live/use-live";

/** The id of each chosen row's child, by the row's number. */
export type ChosenRows = ReadonlyMap<number, string>;

export interface RowChoice {
  chosen: ChosenRows;
  setChosen: (chosen: ChosenRows) => void;
}

/** A choice outlasts its table, which is left whenever a row's child is opened. */
const choices = new Map<string, ChosenRows>();

export function useChosenRows(callId: string): RowChoice {
  const key = useLive(({ session }) => `${session.id} ${callId}`);
  const [chosen, setState] = useState<ChosenRows>(choices.get(key) ?? new Map());
  return useMemo(
    () => ({
      chosen,
      setChosen(next) {
        choices.set(key, next);
        setState(next);
      },
    }),
    [chosen, key],
  );
}
