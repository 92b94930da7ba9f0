import { clearDrafts } from "../browser/drafts";
import { type AsyncTask, useAsyncTask } from "../state/use-async-task";
import { request } from "./http";

/** Loads the next page afresh, so that nothing cached for one person is shown to another. */
export function useAccountChange<Input = void>(
  change: (input: Input) => Promise<unknown>,
  destination: string,
): AsyncTask<Input> {
  return useAsyncTask(async (input) => {
    await change(input);
    window.location.replace(destination);
  });
}

export function useSignOut(): AsyncTask {
  return useAccountChange(() => request("POST /auth/sign-out").then(clearDrafts), "/sign-in");
}
