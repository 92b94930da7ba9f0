/** What `bin/skein.js` knows about Skein's own files. */
export interface CliProgram {
  root: string;
  /** Does nothing if the app's build is up to date. */
  buildApp: () => Promise<void>;
}
