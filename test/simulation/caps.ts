import { toEpochDay } from "@/lib/db/schema/usage";
import { OPERATOR } from "@/lib/domain/principal";
import { totalTokens } from "@/lib/domain/usage";
import type { Agent } from "@/lib/store/tree";
import type { TestEngine } from "../engine/harness/services";
import { readAllRows } from "./database";
import type { World } from "./world";

/** The admin who changes the spending caps, and what must hold of them. */
export class CapWatcher {
  /** By cap and session, the calls that the session had made when it first met that cap. */
  private readonly callsAtCap = new Map<string, number>();
  private readonly liftTimes = new Map<string, number | undefined>();

  constructor(private readonly world: World) {}

  /** Leaves a little room under the person's cap or the team's. */
  tighten({ caps, spendingCaps }: TestEngine) {
    const { random } = this.world;
    const tokens = caps.ofTeam().spent.tokens + random.int(1, 1_500);
    return random.chance(0.7)
      ? spendingCaps.setForPerson(OPERATOR, OPERATOR.id, { tokens })
      : spendingCaps.setForTeam(OPERATOR, { tokens });
  }

  /** Past a cap, an agent stores only the call that it had begun. */
  changed({ session: { id, usage, capPause } }: Agent) {
    const { world } = this;
    if (capPause) world.count("cap pause");
    const hasDayTurned = world.time.now >= (this.liftTimes.get(id) ?? Infinity);
    if (hasDayTurned && !capPause) world.count("cap lifted at midnight");
    this.liftTimes.set(id, capPause?.pause.liftsAt);
    const reached = world.process.engine?.caps.reachedBy(OPERATOR.id);
    if (!reached) return;
    const key = JSON.stringify([reached, id]);
    const before = this.callsAtCap.get(key) ?? usage.calls;
    this.callsAtCap.set(key, before);
    if (usage.calls > before + 1) world.violation(`${id} called the model past a cap`);
  }

  /** At rest, a cap pauses work only if the stored usage has reached it. Then it is raised. */
  async checkAndRaise({ caps, spendingCaps }: TestEngine) {
    const { dailyUsage, sessions } = await readAllRows();
    const today = toEpochDay(this.world.time.now);
    const spent = (since: number) =>
      dailyUsage.reduce((sum, row) => sum + (row.day >= since ? totalTokens(row) : 0), 0);
    const [person, team] = [caps.ofPerson(OPERATOR.id), caps.ofTeam()];
    if (person.spent.tokens !== spent(today) || team.spent.tokens !== spent(0)) {
      this.world.violation("The caps' totals differ from the stored usage");
    }
    if (!sessions.some(({ capPause }) => capPause)) return false;
    if (!caps.reachedBy(OPERATOR.id)) this.world.violation("A pause outlasts its cap");
    await spendingCaps.setForPerson(OPERATOR, OPERATOR.id, { tokens: 1e9 });
    await spendingCaps.setForTeam(OPERATOR, { tokens: 1e9 });
    return true;
  }
}
