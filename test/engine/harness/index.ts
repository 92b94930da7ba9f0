import { expect, onTestFinished } from "vitest";
import type { Script } from "@/e2e/support/model";
import { Audit } from "@/lib/access/audit";
import type { ActivationRequest } from "@/lib/activations/creation";
import type { Tool } from "@/lib/agent/tool-calls/tool";
import { DEFAULT_LIMITS, type Limits } from "@/lib/domain/limits";
import { OPERATOR, type Principal } from "@/lib/domain/principal";
import type { NewChat } from "@/lib/domain/requests";
import { openModels } from "@/lib/models/managed-models";
import { PROBE_DEADLINE_MS } from "@/lib/models/probe";
import { nodeClock } from "@/lib/platform/node/clock";
import { loadPriceList } from "@/lib/platform/node/price-list";
import { createTransport } from "@/lib/platform/node/transport";
import { openStore, type Store } from "@/lib/store/store";
import type { Clock } from "@/lib/util/clock";
import { newId } from "@/lib/util/ids";
import { openTestDatabase } from "./database";
import { brief, startAgents, type Scripts } from "./model";
import { startWithServices, type TestDeps } from "./services";
import { sessionAt } from "./session";

export { gate } from "@/e2e/support/model";
export * from "./database";
export * from "./events";
export * from "./model";
export * from "./session";
export * from "./tools";
export * from "./waiting";

interface Options {
  limits?: Partial<Limits>;
  tools?: Tool[];
  /** Dependencies that need the store, made anew at each start. */
  deps?: (store: Store, isDead: () => boolean) => Partial<TestDeps> | Promise<Partial<TestDeps>>;
  clock?: Clock;
  /** Times the calls to models. */
  modelClock?: Clock;
  /** Fills the database at this address before it is migrated. */
  seed?: (url: string) => Promise<void>;
  /** Connects further models. */
  environment?: Record<string, string>;
  /** Settings of the chat that every test starts with. */
  chat?: NewChat;
  /** Has chats named by a model, which answers thus. */
  titles?: Script;
}

/** Makes every wait of the engine a hundred times shorter. */
export const hurried: Clock = {
  ...nodeClock,
  after: (ms, callback) => nodeClock.after(ms / 100, callback),
};

/** The same for the waits between tries, but a probe has all its time to answer. */
export const hurriedTries: Clock = {
  ...nodeClock,
  after: (ms, callback) => (ms < PROBE_DEADLINE_MS ? hurried : nodeClock).after(ms, callback),
};

/** Matches a Problem with this status, whose message names the cause. */
export const problem = (status: number, cause: RegExp) => ({
  status,
  message: expect.stringMatching(cause),
});

export type Skein = Awaited<ReturnType<typeof startSkein>>;

/**
 * The real engine on a libSQL file, calling a scripted model over HTTP. A test fails if the model
 * was sent a malformed history, or if the engine logged a bug.
 */
export async function startSkein(scripts: Scripts = {}, options: Options = {}) {
  const { clock = nodeClock, tools, titles } = options;
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const database = await openTestDatabase(options.seed);
  const model = await startAgents(scripts, titles);
  const transport = createTransport();
  const bugs: unknown[] = [];
  const log = (event: string, fields: object) => {
    if (event !== "storage.failed") bugs.push({ event, ...fields });
  };

  async function boot() {
    const connection = database.connect();
    const store = await openStore({
      connection,
      clock,
      newId,
      log,
      onDeposed: () => bugs.push("deposed"),
    });
    const models = await openModels({
      database: store.database,
      audit: new Audit(store.database, nodeClock),
      secret: "a secret for tests",
      environment: { ...model.connect(), ...options.environment },
      transport,
      loadPriceList,
      clock: options.modelClock ?? nodeClock,
    });
    const engine = await startWithServices({
      store,
      clock,
      newId,
      models,
      limits,
      memoryBytes: Infinity,
      log,
      tools,
      generatesTitles: !!titles,
      ...(await options.deps?.(store, connection.isCut)),
    });
    return { connection, store, models, engine };
  }

  function kill() {
    running.connection.cut();
    // Closing can store nothing now. It only stops the dead engine's timers and model calls.
    running.engine.close().catch(() => {});
  }

  let running = await boot();
  onTestFinished(async () => {
    kill();
    await model.server.close();
    expect([...model.server.faults, ...bugs]).toEqual([]);
  });

  const session = (id: string) => sessionAt(() => running.engine.sessions, id);
  const newChat = async (settings: NewChat = {}, owner: Principal = OPERATOR) =>
    session((await running.engine.chats.create(owner, settings)).id);
  const chat = await newChat(options.chat);

  return {
    database,
    model,
    chat,
    session,
    newChat,
    /** What the engine has logged as a bug. A test that expects some takes them out. */
    bugs,
    engine: () => running.engine,
    models: () => running.models,
    store: () => running.store,
    chats: () => running.engine.chats,
    sessions: () => running.engine.sessions,
    /** Starts a child of the chat as a program would, and returns its handle. */
    activate: (label: string, request: Partial<ActivationRequest> = {}) =>
      running.engine.manager.startActivation({ parentId: chat.id, ...brief(label), ...request }),
    restart: async () => {
      await running.engine.close();
      running = await boot();
    },
    /** Ends the engine with no chance to store anything, and starts another. */
    crash: async () => {
      kill();
      running = await boot();
    },
  };
}

export function expectEdgeLimits({ database }: Pick<Skein, "database">) {
  for (const { sql, args } of [...database.reads, ...database.batches.flat()]) {
    expect(sql).not.toMatch(/\b(begin|savepoint|vacuum|pragma)\b/i);
    expect(sql.split(/\bunion\b/i).length).toBeLessThanOrEqual(5);
    expect(Buffer.byteLength(sql)).toBeLessThan(100_000);
    expect(args.length).toBeLessThanOrEqual(100);
    const maxBytes = /\blike\b/i.test(sql) ? 50 : 2_000_000;
    for (const value of args) expect(Buffer.byteLength(String(value))).toBeLessThan(maxBytes);
  }
}
