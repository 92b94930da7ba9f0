// Shows that the simulation can fail: plants one bug at a time in the engine, as its source is
// loaded, and expects the simulation to catch each. No file is changed.
// An argument picks the bugs whose names contain it.
import { Writable } from "node:stream";
import { startVitest } from "vitest/node";

// A bug that takes more seeds than these to catch shows a state that the simulation reaches too rarely.
process.env.SEEDS = "1-100";

const BUGS = [
  {
    name: "a notice does not wake an idle parent",
    file: "lib/activations/settlement.ts",
    plant: ["if (!activation.quiet && !isDeferred) wakeForNotices(tx, parent);", ""],
  },
  {
    name: "the last notice of a group waits like the rest",
    file: "lib/activations/groups.ts",
    plant: [" || endedIn(tally) === tally.size", ""],
  },
  {
    name: "caller delivery also sends a notice",
    file: "lib/activations/settlement.ts",
    plant: ['if (child.activation.delivery === "parent") notifyParent', "notifyParent"],
  },
  {
    name: "a retried child's result stays with its finished parent",
    file: "lib/activations/settlement.ts",
    plant: ["climbFrom(tx, child);", ""],
  },
  {
    name: "a trial writes to the chat's own files",
    file: "lib/tools/workspace/workspaces.ts",
    plant: ["trial ? this.copyOf(trial).workspace : this.of(tree)", "this.of(tree)"],
  },
  {
    name: "adopting a trial overwrites a file that has changed since",
    file: "lib/tools/workspace/copies/changes.ts",
    plant: ['stamp !== (baseline.get(path) ?? "")', "false"],
  },
  {
    name: "a trial that is run again tells its parent",
    file: "lib/activations/creation.ts",
    plant: ["isTrial(agent) && trialTerms(", "false && trialTerms("],
  },
  {
    name: "delegate has no key, so a restart starts its child again",
    file: "lib/tools/delegation-tools.ts",
    plant: ["const key = `${RESERVED_ID_PREFIX}${callId}`;", "const key = undefined;"],
  },
  {
    name: "an unsafe tool runs again after a crash",
    file: "lib/agent/tool-calls/decision.ts",
    plant: ["agent.session.begunCalls.includes(call.id)", "false"],
  },
  {
    name: "a result is captured while input is unread",
    file: "lib/tools/final-output.ts",
    plant: ["if (hasDueInput(agent))", "if (false)"],
  },
  {
    name: "a notice that waits for a later pass is marked Read",
    file: "lib/store/notice-reads.ts",
    plant: ["if (noticesInPass !== null)", "if (false)"],
  },
  {
    name: "a child finishes half way through its backlog",
    file: "lib/tools/final-output.ts",
    plant: ["if (hasBacklog(agent.history))", "if (false)"],
  },
  {
    name: "a commit whose acknowledgement was lost is made again",
    file: "lib/store/writer.ts",
    plant: ["lastBatch === batch", "false"],
  },
  {
    name: "a message in a spent chat lets its children go on",
    file: "lib/agent/operations/budget-limit.ts",
    plant: ["agent.session.spareCalls", "tree.root.session.spareCalls !== null"],
  },
  {
    name: "a slot is never given back",
    file: "lib/activations/driver.ts",
    plant: ["slot?.release();", "if (!signal.aborted) slot?.release();"],
  },
  {
    name: "a notice wakes a stopped chat",
    file: "lib/agent/turns.ts",
    plant: [
      "&& !isStopped(agent)) beginTurn(tx, agent);",
      ") resumeChat(tx, agent), beginTurn(tx, agent);",
    ],
  },
  {
    name: "cards are not told that their chat has paused",
    file: "lib/live/update-collector.ts",
    plant: ["if (this.hasPauseChanged)", "if (false)"],
  },
  {
    name: "a call fails although its model is down",
    file: "lib/models/retrier.ts",
    plant: ['if (failure) throw this.outage(failure, "probe", tries + 1);', ""],
  },
  {
    name: "a spending cap pauses nothing",
    file: "lib/agent/cap-gate.ts",
    plant: ["? pause : undefined", "? undefined : undefined"],
  },
  {
    name: "a restart forgets the trees that a cap has paused",
    file: "lib/host/engine.ts",
    plant: ["capPauses.follow(tree);", ""],
  },
  {
    name: "a replayed workflow draws other random numbers",
    file: "lib/workflows/run-workflow.ts",
    plant: ["seed, startedAt", "seed: String(Math.random()), startedAt"],
  },
];

/** The first violation that the simulation reports with the bug in place, if any. */
async function violationWith({ file, plant: [right, wrong] }) {
  let isPlanted = false;
  const planter = {
    name: "plant",
    enforce: "pre",
    transform(source, path) {
      if (!path.endsWith(file)) return undefined;
      isPlanted = source.includes(right);
      return source.replace(right, wrong);
    },
  };
  const silence = new Writable({ write: (_chunk, _encoding, done) => done() });
  const vitest = await startVitest(
    "test",
    ["test/simulation"],
    { run: true, testNamePattern: "every promise holds" },
    { plugins: [planter] },
    { stdout: silence, stderr: silence },
  );
  const [failed] = vitest.state.getTestModules()[0].children.allTests("failed");
  await vitest.close();
  if (!isPlanted) throw new Error(`${file} no longer holds: ${right}`);
  return /^seed \d+: .*/.exec(failed?.result().errors[0].message)?.[0];
}

let missed = 0;
for (const bug of BUGS.filter(({ name }) => name.includes(process.argv[2] ?? ""))) {
  const violation = await violationWith(bug);
  console.log(violation ? `caught: ${bug.name}\n        ${violation}` : `MISSED: ${bug.name}`);
  if (!violation) missed++;
}
process.exit(missed > 0 ? 1 : 0);
