// The parts of Cloudflare's runtime that Skein uses. Its published types replace the DOM's, which
// the rest of the code is checked against.
declare module "cloudflare:workers" {
  type SqlValue = string | number | null | ArrayBuffer | Uint8Array;

  export interface Storage {
    sql: {
      exec(sql: string, ...args: SqlValue[]): { raw(): { toArray(): unknown[][] } };
    };
    kv: { get(key: string): unknown; put(key: string, value: unknown): void };
    transactionSync<Result>(work: () => Result): Result;
    setAlarm(time: number): Promise<void>;
    deleteAlarm(): Promise<void>;
  }

  export interface ObjectId {
    equals(other: ObjectId): boolean;
  }

  export interface ObjectState {
    id: ObjectId;
    storage: Storage;
    waitUntil(work: Promise<unknown>): void;
    /** Ends the object at once. The next request or alarm makes a new one. */
    abort(reason: string): never;
  }

  export interface Namespace<Instance> {
    idFromName(name: string): ObjectId;
    getByName(name: string): Instance;
  }

  export class DurableObject<Env> {
    protected ctx: ObjectState;
    protected env: Env;
    constructor(ctx: ObjectState, env: Env);
  }
}

/** As a body, it is sent with a Content-Length. */
declare class FixedLengthStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(length: number);
}
