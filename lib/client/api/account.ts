import { clearDrafts } from "../browser/drafts";
import { type AsyncTask, useAsyncTask } from "../state/use-async-task";
import { request } from "./http";

/** Loads the next page afresh, so that nothing cached for one person is shown to another. */
export function useAccountChange(
  path: "/setup" | "/auth/sign-in" | "/auth/sign-out" | `/${"invites" | "resets"}/${string}`,
  destination: string,
): AsyncTask<object | undefined> {
  return useAsyncTask(async (fields) => {
    await request("POST", path, fields);
    if (path === "/auth/sign-out") clearDrafts();
    window.location.replace(destination);
  });
}
