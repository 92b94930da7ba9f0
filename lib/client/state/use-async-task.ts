import { useCallback, useEffect, useRef, useState } from "react";

/** Something that a control starts, and how its latest run is going. */
export interface AsyncTask<Input = void> {
  mutate: (input: Input) => void;
  isPending: boolean;
  isSuccess: boolean;
  error: Error | null;
}

type TaskState<Input> = Omit<AsyncTask, "mutate"> & { variables?: Input };

const IDLE = { isPending: false, isSuccess: false, error: null };

/**
 * A small `useMutation` for work that touches no cached query. Transcript components use it, which
 * spares a shared page the 12 kB of React Query.
 */
export function useAsyncTask<Input = void>(
  work: (input: Input) => Promise<unknown>,
): AsyncTask<Input> & TaskState<Input> {
  const [latest, setLatest] = useState<TaskState<Input>>(IDLE);
  const current = useRef(work);
  useEffect(() => void (current.current = work));
  const mutate = useCallback((variables: Input) => {
    const run = { ...IDLE, variables, isPending: true };
    const end = (error: Error | null): void =>
      setLatest((shown) =>
        shown === run ? { ...run, isPending: false, isSuccess: !error, error } : shown,
      );
    setLatest(run);
    current.current(variables).then(() => end(null), end);
  }, []);
  return { ...latest, mutate };
}
