import { clearDrafts } from "./drafts";
import { request } from "./http";
import { type Task, useTask } from "./use-task";

/** Loads the next page afresh, so that nothing cached for one person is shown to another. */
export function useAccountChange(
  path: "/setup" | "/auth/sign-in" | "/auth/sign-out" | `/${"invites" | "resets"}/${string}`,
  destination: string,
): Task<object | undefined> {
  return useTask(async (fields) => {
    await request("POST", path, fields);
    if (path === "/auth/sign-out") clearDrafts();
    window.location.replace(destination);
  });
}
