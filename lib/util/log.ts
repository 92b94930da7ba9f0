/**
 * Records an event for the operator. An error's name ends in "failed". Fields hold ids, never
 * content or secrets.
 */
export type Log = (event: string, fields: Record<string, string | number>) => void;
