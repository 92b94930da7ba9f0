import { useCallback, useEffect, useRef, useState } from "react";

/** Something that a control starts, and how its latest run is going. */
export interface Task<Input = void> {
  mutate: (input: Input) => void;
  isPending: boolean;
  isSuccess: boolean;
  error: Error | null;
}

type Run<Input> = Omit<Task, "mutate"> & { variables?: Input };

const AT_REST = { isPending: false, isSuccess: false, error: null };

/**
 * A small `useMutation` for work that touches no cached query. Transcript components use it, which
 * spares a shared page the 12 kB of React Query.
 */
export function useTask<Input = void>(
  work: (input: Input) => Promise<unknown>,
): Task<Input> & Run<Input> {
  const [latest, setLatest] = useState<Run<Input>>(AT_REST);
  const current = useRef(work);
  useEffect(() => void (current.current = work));
  const mutate = useCallback((variables: Input) => {
    const run = { ...AT_REST, variables, isPending: true };
    const end = (error: Error | null): void =>
      setLatest((shown) =>
        shown === run ? { ...run, isPending: false, isSuccess: !error, error } : shown,
      );
    setLatest(run);
    current.current(variables).then(() => end(null), end);
  }, []);
  return { ...latest, mutate };
}
