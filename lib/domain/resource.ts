/** Something that people can edit. */
export interface Versioned {
  /** Grows with every change. Send it back with a write, so as not to undo someone else's. */
  version: number;
}

/** The version of something that is not stored. */
export const NO_VERSION = 0;
