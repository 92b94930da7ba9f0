import { eq, notInArray, sql } from "drizzle-orm";
import { runQuery } from "@/lib/db/connection";
import { workspaces } from "@/lib/db/schema/files";
import { sessions } from "@/lib/db/schema/trees";
import type { WorkspaceLimits } from "@/lib/domain/files";
import type { Store } from "@/lib/store/store";
import { isTrial, type Agent, type Tree, type TrialAgent } from "@/lib/store/tree";
import { errorLogFields } from "@/lib/util/error-log-fields";
import type { Log } from "@/lib/util/log";
import { getOrCreate } from "@/lib/util/maps";
import { OwnCopy } from "./copies/own-copy";
import { copyWorkspace, type WorkspaceCopy, type WorkspaceCopyOptions } from "./copy";
import type { FileStore } from "./file-store";
import { SnapshotStore } from "./snapshot-store";
import { Workspace, type WorkspaceDeps } from "./workspace";

/** Gives each tree its workspace and each trial a copy of that, and removes them with their chat. */
export class Workspaces {
  private readonly open = new WeakMap<Tree, Workspace>();
  private readonly copies = new WeakMap<Agent, OwnCopy>();
  private readonly snapshotStore: SnapshotStore;
  private removals: Promise<void>;

  constructor(
    private readonly files: FileStore,
    private readonly store: Store,
    private readonly log: Log,
    readonly limits: WorkspaceLimits,
  ) {
    this.snapshotStore = new SnapshotStore(files, store.database);
    this.removals = this.sweep().catch(this.report);
    store.writer.on("tree-deleted", ({ tree }) => {
      for (const trial of [...tree.agents.values()].filter(isTrial)) void this.removeCopy(trial);
      void this.removeInTurn(tree.root.id, this.of(tree));
    });
  }

  /**
   * The one in which an agent works: its chat's, or in a trial a copy of that. Use it only while the
   * tree is held, so that all its users share the one object.
   */
  usedBy({ trial, tree }: Agent): Workspace {
    return trial ? this.copyOf(trial).workspace : this.of(tree);
  }

  copyOf(trial: TrialAgent): OwnCopy {
    const { id, tree, session } = trial;
    const open = (): OwnCopy =>
      new OwnCopy(id, this.of(tree), session.trial.baseline, this.depsOf(tree.root.id, id));
    return getOrCreate(this.copies, trial, open);
  }

  removeCopy(trial: TrialAgent): Promise<void> {
    return this.removeInTurn(trial.id, this.copyOf(trial).workspace);
  }

  /**
   * Gives the chat that `store` is about to make a copy of a tree's files, and removes the copy if
   * that fails. After a crash in between, the sweep does.
   */
  async copy(
    from: Tree,
    rootId: string,
    options: WorkspaceCopyOptions,
    store: (copied: WorkspaceCopy) => Promise<void>,
  ): Promise<void> {
    // What an earlier try left under this id must be gone first.
    await this.removals;
    const copy = this.at(rootId);
    try {
      await store(await copyWorkspace(this.files, this.of(from), copy, options));
    } catch (error) {
      await this.remove(rootId, copy).catch(this.report);
      throw error;
    }
  }

  /** Resolves when the files of every chat deleted so far are gone. */
  whenRemovalsDone(): Promise<void> {
    return this.removals;
  }

  /** Private, so that no tool of a trial reaches the chat's files by mistake. */
  private of(tree: Tree): Workspace {
    return getOrCreate(this.open, tree, () => this.at(tree.root.id));
  }

  private at(rootId: string): Workspace {
    return new Workspace(rootId, this.depsOf(rootId, rootId));
  }

  private depsOf(rootId: string, id: string): WorkspaceDeps {
    const { database } = this.store;
    // A copy's snapshots are its chat's, and go with the chat's row.
    const rows = [...new Set([rootId, id])].map((one) => ({ rootId: one }));
    return {
      rootId,
      store: this.files,
      snapshotStore: this.snapshotStore,
      limits: this.limits,
      register: () => runQuery(database.insert(workspaces).values(rows).onConflictDoNothing()),
    };
  }

  private removeInTurn(id: string, workspace: Workspace): Promise<void> {
    this.removals = this.removals.then(() => this.remove(id, workspace)).catch(this.report);
    return this.removals;
  }

  /** Finishes the removals that a crash or a failure cut short. */
  private async sweep(): Promise<void> {
    const { database } = this.store;
    const living = database
      .select({ id: sessions.id })
      .from(sessions)
      .where(sql`${sessions.trial} ->> 'state' is not 'discarded'`);
    const [orphans] = await Promise.all([
      runQuery(database.select().from(workspaces).where(notInArray(workspaces.rootId, living))),
      this.snapshotStore.sweep().catch(this.report),
    ]);
    for (const { rootId } of orphans) await this.remove(rootId, this.at(rootId)).catch(this.report);
  }

  private async remove(rootId: string, workspace: Workspace): Promise<void> {
    await workspace.destroy();
    await this.snapshotStore.release(rootId);
    await runQuery(this.store.database.delete(workspaces).where(eq(workspaces.rootId, rootId)));
  }

  private readonly report = (error: unknown): void => {
    this.log("workspace.removal-failed", errorLogFields(error));
  };
}
