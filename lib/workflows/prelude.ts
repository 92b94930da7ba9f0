/**
 * Runs inside QuickJS before the script, and defines all that the script may use. It is a function
 * of the host's functions, and returns the two by which the host drives it. Text crosses as JSON,
 * since it would otherwise be cut at a NUL.
 */
export const PRELUDE = `(host) => {
  const { parse, stringify } = JSON;
  const waiting = new Map();
  const failures = new WeakMap();
  const writes = [];
  let now;

  const textOf = (value) =>
    typeof value === "string" ? value : value instanceof Error ? String(value) : String(stringify(value));

  function agent(task, options) {
    if (typeof task !== "string") throw new TypeError("agent() takes its task as a string");
    // Made here, so that it points to the line of the call.
    const error = new Error();
    // A recipe can stand in for an empty task.
    const key = host.call(stringify(stringify({ ...options, task: task || undefined })));
    const label = options?.label || task.slice(0, 60) || options?.recipe;
    return new Promise((resolve, reject) => waiting.set(key, { resolve, reject, error, label }));
  }

  function fileCall(name, path, text) {
    if (typeof path !== "string") throw new TypeError(name + "() takes a path as a string");
    const error = new Error();
    const key = host.file(stringify(stringify({ path, text })));
    return new Promise((resolve, reject) => waiting.set(key, { resolve, reject, error, isForFile: true }));
  }

  const readFile = (path) => fileCall("readFile", path);

  function writeFile(path, text) {
    if (typeof text !== "string") throw new TypeError("writeFile() takes its text as a string");
    const write = fileCall("writeFile", path, text);
    writes.push(write);
    return write;
  }

  function settle(json) {
    const { key, at, childId: id, stopReason, error: reason, result, rejectedResults } = parse(json);
    const { resolve, reject, error, label, isForFile } = waiting.get(key);
    waiting.delete(key);
    now = at;
    if (isForFile) {
      return reason === null ? resolve(result ?? undefined) : reject(Object.assign(error, { message: reason }));
    }
    if (stopReason === "completed") {
      // Not enumerable, so that the result stays just what its schema describes.
      if (!("rejectedResults" in result)) {
        Object.defineProperty(result, "rejectedResults", { value: rejectedResults, writable: true });
      }
      return resolve(result);
    }
    const failure = { failed: true, id, label, stopReason, error: reason, rejectedResults };
    const message = "The child " + stringify(label) + " did not complete. " + reason;
    failures.set(Object.assign(error, failure, { message }), failure);
    reject(error);
  }

  // A child's failure is a value. A fault of the script's own still ends it, and so is seen.
  async function branch(work) {
    try {
      return await (typeof work === "function" ? work() : work);
    } catch (error) {
      if (failures.has(error)) return failures.get(error);
      throw error;
    }
  }

  function listFor(name, items) {
    if (Array.isArray(items)) return items;
    throw new TypeError(name + "() takes an array first");
  }

  const parallel = (functions) => Promise.all(listFor("parallel", functions).map(branch));

  const pipeline = (items, ...stages) =>
    parallel(
      listFor("pipeline", items).map((item, index) => async () => {
        let value = item;
        for (const stage of stages) value = await stage(value, item, index);
        return value;
      }),
    );

  const phase = (name) => void host.phase(stringify(textOf(name)));
  const log = (...values) => void host.log(stringify(values.map(textOf).join(" ")));

  function fixTime() {
    const RealDate = Date;
    RealDate.now = () => now;
    globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
      apply: () => String(new RealDate(now)),
      construct: (_, given, kind) => Reflect.construct(RealDate, given.length > 0 ? given : [now], kind),
    });
  }

  function fixRandomness(state) {
    const multiplier = 6364136223846793005n;
    Math.random = () => {
      state = BigInt.asUintN(64, state * multiplier + 1n);
      return Number(state >> 11n) / 2 ** 53;
    };
  }

  async function start(json, body) {
    const { args, seed, startedAt } = parse(json);
    now = startedAt;
    fixTime();
    fixRandomness(BigInt(seed));
    Object.assign(globalThis, { args, agent, readFile, writeFile, parallel, pipeline, phase, log, console: { log } });
    try {
      const answer = textOf((await body()) ?? null);
      // A write that the script did not wait for is still made.
      for (const write of writes) await write.catch(() => {});
      host.complete(stringify(answer));
    } catch (error) {
      host.fail(stringify(textOf(error)), stringify(String(error?.stack)));
    }
  }

  return { start, settle };
}`;
