import { isDeepStrictEqual } from "node:util";
import type { ActivationRow } from "@/lib/db/schema/trees";
import { OPERATOR } from "@/lib/domain/principal";
import type { Agent } from "@/lib/store/tree";
import type { TestEngine } from "../engine/harness/services";
import type { StoredRows } from "./database";
import type { People } from "./people";
import type { Process, World } from "./world";

/** What people do with trials, and what agents write to files. */
export class TrialWatcher {
  /** Each is a line that an agent adds to a file. */
  private readonly lines: { sessionId: string; line: string; isWritten: boolean }[] = [];
  private readonly trialIds = new Set<string>();
  private readonly adopted = new Set<string>();

  constructor(private readonly world: World) {}

  includes(id: string) {
    return this.trialIds.has(id);
  }

  async addLine({ workspaces }: Process, agent: Agent, line: string) {
    const noted = { sessionId: agent.id, line, isWritten: false };
    this.lines.push(noted);
    const path = this.world.random.pick(["shared", "shared", `own/${line}`]);
    await workspaces!
      .usedBy(agent)
      .update(path, (old) => Buffer.concat([old ?? new Uint8Array(), Buffer.from(`${line}\n`)]));
    noted.isWritten = true;
  }

  async start(people: People, engine: TestEngine) {
    const { world } = this;
    const id = world.random.pick([...world.parentOf.keys()]);
    if (!id) return;
    const request = { children: [{ id, task: world.newText() }] };
    const start = () => engine.trials.start(OPERATOR, world.rootOf(id), request);
    const { process } = world;
    for (const trialId of (await people.waking(start)).trialIds) {
      // Its model seldom writes, which would make conflicts rare. Nobody knows of it yet.
      await engine.trees
        .withSession(trialId, (trial) => this.addLine(process, trial, world.newText()))
        .finally(() => this.trialIds.add(trialId));
    }
  }

  /** With a double click. */
  async adopt(people: People, engine: TestEngine) {
    const id = this.pick();
    if (!id) return;
    const { process, random } = this.world;
    if (random.chance(0.4)) {
      const edit = ({ tree }: Agent) => this.addLine(process, tree.root, this.world.newText());
      await engine.trees.withSession(id, edit);
    }
    people.retryActions++;
    const adopt = () => people.waking(() => engine.trials.adopt(OPERATOR, id, [id]));
    const noteConflict = (error: Error) => {
      if (error.message.includes("changed in the chat")) this.world.count("conflict");
      throw error;
    };
    await Promise.all([adopt(), adopt()]).catch(noteConflict);
    this.adopted.add(id);
  }

  async discard(engine: TestEngine) {
    const id = this.pick();
    if (id) await engine.trials.discard(OPERATOR, id, id);
  }

  audit(rows: StoredRows, resultOf: (activation: ActivationRow) => unknown) {
    const { world } = this;
    const expect = (holds: unknown, violation: string) => holds || world.violation(violation);
    const sessionOf = (id: string) => rows.sessions.find((session) => session.id === id)!;
    const trialOver = (id: string): string | undefined =>
      sessionOf(id).trial
        ? id
        : world.parentOf.has(id)
          ? trialOver(world.parentOf.get(id)!)
          : undefined;

    const pending = rows.inbox.flatMap(({ sessionId, message }) =>
      message ? { ...message, sessionId } : [],
    );
    for (const { sessionId, author, notes } of [...rows.messages, ...pending]) {
      const sender = author.kind === "agent" ? author.id : notes.delivered?.childId;
      const isApart = !sender || trialOver(sender) === trialOver(sessionId);
      expect(isApart, `A message from ${sender} to ${sessionId} crossed the edge of a trial`);
    }

    for (const { id, trial } of rows.sessions) {
      if (!trial) continue;
      world.count(`${trial.state} trial`);
      const isAdopted = trial.state === "adopted";
      expect(isAdopted || !this.adopted.has(id), `The adoption of ${id} was lost`);
      const marks = rows.messages.filter(({ notes }) => notes.adopted?.trialId === id);
      expect(marks.length === Number(isAdopted), `${id} was adopted ${marks.length} times`);
      if (!isAdopted) continue;
      const run = rows.activations.find((one) => one.id === trial.adoptedAs)!;
      const last = rows.activations.findLast(({ childId }) => childId === id)!;
      expect(run.childId === trial.of && run.startedAt === null, `Adopting ${id} took a step`);
      expect(isDeepStrictEqual(resultOf(run), resultOf(last)), `${run.id} is not ${id}'s result`);
      expect(
        !run.cleanupError?.includes("files"),
        `Adopting ${id} left files: ${run.cleanupError}`,
      );
    }

    for (const { sessionId, line, isWritten } of this.lines) {
      const inChat = [...world.disk]
        .filter(([path]) => path.startsWith(`${world.rootOf(sessionId)}/files/`))
        .flatMap(([, { bytes }]) => new TextDecoder().decode(bytes).split("\n"));
      const copies = inChat.filter((one) => one === line).length;
      const trialId = trialOver(sessionId);
      const belongs = !trialId || sessionOf(trialId).trial!.state === "adopted";
      if (trialId) world.count(belongs ? "adopted file change" : "file change kept in a trial");
      const isRight = belongs ? copies === 1 || (copies === 0 && !isWritten) : copies === 0;
      expect(isRight, `The chat's files hold the line of ${line} ${copies} times`);
    }
  }

  private pick() {
    return this.world.random.pick([...this.trialIds].filter((id) => !this.adopted.has(id)));
  }
}
