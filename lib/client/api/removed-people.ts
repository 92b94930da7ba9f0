import { ignoreProblem } from "@/lib/util/problem";
import { DRAFTS_PREFIX, eraseStored, OUTBOX_PREFIX, storedKeys } from "../browser/storage";
import { request } from "./http";

const PREFIXES = [DRAFTS_PREFIX, OUTBOX_PREFIX];

/**
 * Erases the drafts and unsent messages of those who can never sign in again. Someone whose sign-in
 * has only ended keeps theirs, and so does everyone while the server does not answer.
 */
export async function forgetRemovedPeople(signedInId?: string): Promise<void> {
  const ids = PREFIXES.flatMap(storedKeys).flatMap((key) => key.split("/").slice(1, 2));
  for (const id of new Set(ids.filter((one) => one !== signedInId))) {
    const found = await request("GET /auth/accounts/{id}", { params: { id } }).catch(ignoreProblem);
    if (found?.exists === false) for (const prefix of PREFIXES) eraseStored(`${prefix}${id}/`);
  }
}
