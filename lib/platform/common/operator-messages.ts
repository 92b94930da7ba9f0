// What a server tells its operator.

export function readyMessage(url: string, localUrl: string): string {
  return `Skein is ready at ${url}${url === localUrl ? "" : ` (listening at ${localUrl})`}`;
}

/** For a team that has no admin yet. */
export function setupMessage(url: string, setupToken: string): string {
  return `Create the first admin with this one-time link: ${url}/setup?token=${setupToken}`;
}

export const STOPPED_MESSAGE = "Skein has stopped. Unfinished work goes on at the next start.";
export const FORCED_STOP_MESSAGE = "Stopped at once. The next start treats it as a crash.";
