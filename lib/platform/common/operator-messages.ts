// What a server tells its operator.

/** `setupToken` is for a team that has no admin yet. */
export function readyMessage(url: string, localUrl: string, setupToken: string | null): string {
  const ready = `Skein is ready at ${url}${url === localUrl ? "" : ` (listening at ${localUrl})`}`;
  if (setupToken === null) return ready;
  return `${ready}\nCreate the first admin with this one-time link: ${url}/setup?token=${setupToken}`;
}

export const STOPPED_MESSAGE = "Skein has stopped. Unfinished work goes on at the next start.";
export const FORCED_STOP_MESSAGE = "Stopped at once. The next start treats it as a crash.";
