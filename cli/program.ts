/** What `bin/skein.js` knows about Skein's own files. */
export interface CliProgram {
  root: string;
  /** Does nothing if the app's build is up to date. */
  buildApp: () => Promise<void>;
}

export const EXIT = {
  done: 0,
  failed: 1,
  usage: 2,
  paused: 3,
  SIGINT: 130,
  SIGTERM: 143,
} as const;
