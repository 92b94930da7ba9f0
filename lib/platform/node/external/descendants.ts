import { readdirSync, readFileSync } from "node:fs";

const LOOK_EVERY_MS = 500;

/**
 * Agents start commands in process groups of their own, which a signal to ours would miss. This
 * remembers the groups of all descendants, on Linux, and returns the function that kills them.
 */
export function trackDescendants(): () => void {
  /** With the time that each leader began, since a number is used again once its group is empty. */
  const groups = new Map<number, string | undefined>();
  const ownGroup = statOf(process.pid)?.group;

  function look(pid: number): void {
    for (const child of childrenOf(pid)) {
      const group = statOf(child)?.group;
      if (group && group !== ownGroup && !groups.has(group)) {
        groups.set(group, statOf(group)?.began);
      }
      look(child);
    }
  }

  function refresh(): void {
    for (const [group, began] of groups) {
      const leader = statOf(group);
      if ((leader && leader.began !== began) || !signal(group, 0)) groups.delete(group);
    }
    look(process.pid);
  }

  setInterval(refresh, LOOK_EVERY_MS).unref();
  return () => {
    refresh();
    for (const group of groups.keys()) signal(group, "SIGKILL");
  };
}

const signal = (group: number, name: 0 | "SIGKILL"): true | undefined =>
  unlessGone(() => process.kill(-group, name));

function childrenOf(pid: number): number[] {
  const threads = unlessGone(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  return threads
    .map((thread) => unlessGone(() => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8")))
    .flatMap((list) => list?.match(/\d+/g)?.map(Number) ?? []);
}

function statOf(pid: number): { group: number; began: string | undefined } | undefined {
  const stat = unlessGone(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  // The name comes first, in brackets, and may hold anything.
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields && { group: Number(fields[2]), began: fields[19] };
}

function unlessGone<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
