import type { ActivationHandle, ActivationOutcome } from "@/lib/activations/handle";
import { APPROVAL_MODES, ANSWER_REACHES } from "@/lib/domain/asks";
import { INPUT_MODES } from "@/lib/domain/message";
import { OPERATOR } from "@/lib/domain/principal";
import type { Receipt } from "@/lib/domain/receipts";
import { DELIVERIES, EXECUTIONS, VISIBILITIES } from "@/lib/domain/session";
import { isProblem } from "@/lib/util/problem";
import type { TestEngine } from "../engine/harness/services";
import { actOnRun, randomRowsRun } from "./rows";
import { Screens } from "./screens";
import { randomWorkflow } from "./workflows";
import type { Process, World } from "./world";

const PERSON = { kind: "person", id: OPERATOR.id, name: OPERATOR.name } as const;

export interface Sent {
  sessionId: string;
  id: string;
  acknowledged: boolean;
  /** It does not mention the agent. */
  isAside?: true;
  /** Someone tried to take it back, so it may be gone. */
  withdrawn?: "maybe" | "surely";
}

/** People and programs that use the engine at random, and remember what it promised them. */
export class People {
  /** As they stand at the end. */
  readonly receipts: Receipt[] = [];
  readonly screens: Screens;
  readonly sent: Sent[] = [];
  readonly handles: { handle: ActivationHandle; process: Process; outcome?: ActivationOutcome }[] =
    [];
  readonly activationsByKey = new Map<string, string>();
  /** Calls that have not returned, with the process that they went to. */
  readonly waiting = new Map<Promise<unknown>, Process>();
  /** At least as many as there have been. */
  retryActions = 0;
  private lastWaking = 0;

  constructor(private readonly world: World) {
    this.screens = new Screens(world);
  }

  /** Starts one action, of this kind or of any, and does not wait for it. */
  act(wanted?: string) {
    const { random, process, sessionIds, parentOf } = this.world;
    const { engine } = process;
    if (!engine) return;
    const chat = random.pick(sessionIds.filter((id) => !parentOf.has(id)));
    const anyone = random.pick(sessionIds);
    const actions: [number, [string, () => Promise<unknown>]][] = [
      [6, ["message to a chat", () => this.send(engine, chat)]],
      [5, ["message to anyone", () => this.send(engine, anyone)]],
      [4, ["talk", () => this.talk(engine, chat)]],
      [2, ["repeated message", () => this.resend(engine)]],
      [1, ["withdrawal", () => this.withdraw(engine)]],
      [2, ["stop", () => this.stop(engine, chat, "turn")]],
      [2, ["stop all", () => this.stop(engine, anyone, "tree")]],
      [4, ["resume", () => this.resume(engine, anyone)]],
      [2, ["read now", () => engine.sessions.wake(OPERATOR, random.pick([chat, anyone]))]],
      [2, ["bulk retry", () => this.retryAll(engine, chat)]],
      [1, ["bulk cancel", () => engine.outcomes.applyBulkAction(OPERATOR, chat, "cancel-queued")]],
      [5, ["start", () => this.start(engine, random.pick([chat, anyone]))]],
      [1, ["saved workflow", () => this.runSaved(engine, chat)]],
      [1, ["run over rows", () => this.startRows(engine, chat)]],
      [2, ["action on a run", () => this.actOnRows(engine, chat)]],
      [5, ["trial", () => this.world.trials.start(this, engine)]],
      [2, ["adoption", () => this.world.trials.adopt(this, engine)]],
      [1, ["discarding", () => this.world.trials.discard(engine)]],
      [2, ["disposal", () => this.dispose()]],
      [1, ["change of mode", () => this.changeMode(engine, chat)]],
      [6, ["visit", () => this.screens.openOn(random.pick([chat, anyone]))]],
      [4, ["answer", () => this.answerOne(engine, chat)]],
      [1, ["change of approvals", () => this.changeApprovals(engine, chat)]],
      [1, ["change of cap", () => this.world.caps.tighten(engine)]],
      [1, ["shutdown", () => this.world.shutDown()]],
    ];
    const [kind, action] = random.weighted(
      actions.filter(([, [name]]) => name === (wanted ?? name)),
    );
    const done = action()
      .then(() => this.world.count(kind))
      .catch((error: Error) => {
        const isExpected = isProblem(error) || /Cleanup failed|aborted/.test(error.message);
        if (!isExpected) this.world.violation(`A ${kind} threw: ${error.stack}`);
      })
      .finally(() => this.waiting.delete(done));
    this.waiting.set(done, process);
  }

  /** Runs an action after which stopped agents may call the model again. */
  waking<Result>(action: () => Promise<Result>) {
    this.lastWaking++;
    this.world.witness.silenced.clear();
    return action();
  }

  retryAll(engine: TestEngine, chat: string) {
    this.retryActions++;
    const action = this.world.random.pick(["retry-failed", "retry-cancelled"] as const);
    return this.waking(() => engine.outcomes.applyBulkAction(OPERATOR, chat, action));
  }

  private resume(engine: TestEngine, id: string) {
    if (this.world.parentOf.has(id)) this.retryActions++;
    return this.waking(() => engine.sessions.resume(OPERATOR, id));
  }

  send(engine: TestEngine, sessionId: string) {
    const sent = { sessionId, id: this.world.newText(), acknowledged: false };
    this.sent.push(sent);
    return this.deliver(engine, sent);
  }

  /** Where the agent waits for a mention, this must wake nobody. */
  private talk(engine: TestEngine, sessionId: string) {
    const sent: Sent = { sessionId, id: this.world.newText(), acknowledged: false, isAside: true };
    this.sent.push(sent);
    return this.deliver(engine, sent);
  }

  private async resend(engine: TestEngine) {
    const sent = this.world.random.pick(this.sent.slice(-3));
    if (sent) await this.deliver(engine, sent);
  }

  private async deliver(engine: TestEngine, sent: Sent) {
    const mode = this.world.random.pick([...INPUT_MODES, "steer"] as const);
    const message = { id: sent.id, text: sent.isAside ? sent.id : `@agent ${sent.id}`, mode };
    const send = () => engine.sessions.send(OPERATOR, sent.sessionId, message);
    const { answers } = await engine.sessions.get(OPERATOR, sent.sessionId);
    await (sent.isAside && answers === "mentioned" ? send() : this.waking(send));
    sent.acknowledged = true;
  }

  private async runSaved({ savedWorkflows }: TestEngine, sessionId: string) {
    const { id } = await savedWorkflows.save(OPERATOR, {
      name: "Saved",
      ...randomWorkflow(this.world),
    });
    await this.waking(() => savedWorkflows.run(OPERATOR, id, { sessionId }));
  }

  private startRows({ rowsRuns }: TestEngine, chat: string) {
    return this.waking(() => rowsRuns.start(OPERATOR, chat, randomRowsRun(this.world)));
  }

  private actOnRows(engine: TestEngine, chat: string) {
    this.retryActions++;
    return this.waking(() => actOnRun(this.world, engine, chat));
  }

  private async withdraw(engine: TestEngine) {
    const sent = this.sent.at(-1);
    if (!sent) return;
    sent.withdrawn ??= "maybe";
    await engine.sessions.withdraw(OPERATOR, sent.sessionId, sent.id);
    sent.withdrawn = "surely";
  }

  private async stop(engine: TestEngine, id: string, scope: "turn" | "tree") {
    const { world, lastWaking } = this;
    const wasAlone = ![...this.waiting.values()].includes(world.process);
    await engine.sessions.stop(OPERATOR, id, scope);
    // A child's parent may continue it, and so may anyone whose call overlapped this one.
    if (!wasAlone || lastWaking !== this.lastWaking || world.parentOf.has(id)) return;
    const stopped = world.sessionIds.filter((other) => world.rootOf(other) === id);
    for (const other of scope === "tree" ? stopped : [id]) world.witness.silenced.add(other);
  }

  private async start(engine: TestEngine, parentId: string) {
    const { world } = this;
    const { random, process } = world;
    const key = random.pick([undefined, "first", "second"]);
    const controller = new AbortController();
    if (random.chance(0.2)) process.clock.after(random.int(0, 20), () => controller.abort());
    const handle = await this.waking(() =>
      engine.manager.startActivation({
        ...world.randomDelegation(),
        parentId,
        key,
        person: PERSON,
        delivery: random.pick(DELIVERIES),
        execution: random.pick([...EXECUTIONS, undefined]),
        signal: controller.signal,
      }),
    );
    if (key) {
      const first = this.activationsByKey.get(parentId + key) ?? handle.activationId;
      if (first !== handle.activationId) world.violation("One key gave two activations");
      this.activationsByKey.set(parentId + key, first);
    }
    const held: (typeof this.handles)[number] = { handle, process };
    this.handles.push(held);
    void handle.result.then((outcome) => (held.outcome = outcome));
  }

  private async dispose() {
    const { random, process } = this.world;
    await random.pick(this.handles.filter((held) => held.process === process))?.handle.dispose();
  }

  async answerOne(engine: TestEngine, chat: string) {
    const { random } = this.world;
    const ask = random.pick((await engine.sessions.get(OPERATOR, chat)).asks);
    if (!ask) return;
    const reach = random.pick(ANSWER_REACHES.filter((one) => one === "once" || one in ask.scopes));
    const answer = { allow: random.chance(0.7), text: "Because.", reach };
    await engine.approvals.answer(OPERATOR, chat, ask.id, answer);
    this.world.count(`answered ${ask.kind}`);
  }

  private changeApprovals(engine: TestEngine, chat: string) {
    const mode = this.world.random.pick(APPROVAL_MODES);
    this.world.wasAutomatic ||= mode === "automatic";
    return engine.approvals.change(OPERATOR, chat, { mode });
  }

  private changeMode(engine: TestEngine, chat: string) {
    const { random } = this.world;
    const changes = { delegation: random.pick(EXECUTIONS), visibility: random.pick(VISIBILITIES) };
    return engine.chats.update(OPERATOR, chat, changes);
  }
}
