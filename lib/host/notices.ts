// What a server tells its operator.

export function readyNotice(url: string, localUrl: string): string {
  return `Skein is ready at ${url}${url === localUrl ? "" : ` (listening at ${localUrl})`}`;
}

/** For a team that has no admin yet. */
export function setupNotice(url: string, setupToken: string): string {
  return `Create the first admin with this one-time link: ${url}/setup?token=${setupToken}`;
}

export const STOPPED = "Skein has stopped. Unfinished work goes on at the next start.";
export const STOPPED_AT_ONCE = "Stopped at once. The next start treats it as a crash.";
