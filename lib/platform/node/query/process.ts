import { fork, type ChildProcess } from "node:child_process";
import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Problem } from "@/lib/util/problem";
import { JOB_FOLDER, outOfMemory, type QueryJob, type QueryLimits, type QueryReply } from "./job";

/** One DuckDB, in a process and a folder of its own. It runs one job at a time. */
export class QueryProcess {
  /** Not in the data folder, because SQL can read the name of the folder that it is confined to. */
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "skein-query-")));
  private readonly child: ChildProcess;
  private readonly exited: Promise<Problem>;
  private isClear = Promise.resolve(true);

  /** `root` is Skein's own folder. */
  constructor(root: string, limits: QueryLimits) {
    const settings = [JSON.stringify(limits), String(process.pid)];
    this.child = fork(join(root, "dist", "query.worker.js"), settings, {
      cwd: this.folder,
      env: {} as NodeJS.ProcessEnv,
      // Out of the way of the limit on the whole process.
      execArgv: [`--max-old-space-size=${Math.ceil(limits.memoryBytes / 1e6)}`],
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      // It must outlive a signal to the server's group, to remove its folder.
      detached: true,
    });
    this.exited = new Promise((resolve) => {
      this.child.on("error", () => resolve(failure("could not be started")));
      this.child.on("exit", (code, signal) => {
        resolve(signal === "SIGKILL" ? outOfMemory(limits) : failure(`failed (${signal ?? code})`));
      });
    });
    this.child.unref();
    this.child.channel?.unref();
  }

  /** Removes the last job's files, which its answer need not wait for. */
  clear(): void {
    this.isClear = rm(join(this.folder, JOB_FOLDER), { recursive: true }).then(
      () => true,
      () => false,
    );
  }

  async isReady(): Promise<boolean> {
    return (await this.isClear) && this.child.connected;
  }

  run(job: QueryJob): Promise<QueryReply> {
    return new Promise((resolve, reject) => {
      this.child.once("message", resolve);
      // If it cannot be sent, the process has gone, which `exited` reports.
      this.child.send(job, () => {});
      void this.exited.then(reject);
    });
  }

  async end(): Promise<void> {
    this.child.ref();
    this.child.kill("SIGKILL");
    await Promise.all([this.exited, this.isClear]);
    await rm(this.folder, { recursive: true, force: true });
  }
}

function failure(what: string): Problem {
  return new Problem(500, `The query's process ${what}.`);
}
