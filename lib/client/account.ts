import { useMutation } from "@tanstack/react-query";
import { request } from "./http";
import type { Action } from "./session-actions";

/** Loads the next page afresh, so that nothing cached for one person is shown to another. */
export function useAccountChange(
  path: "/setup" | "/auth/sign-in" | "/auth/sign-out" | `/${"invites" | "resets"}/${string}`,
  destination: string,
): Action<object | undefined> {
  return useMutation({
    mutationFn: (fields) => request("POST", path, fields),
    onSuccess: () => window.location.replace(destination),
  });
}
