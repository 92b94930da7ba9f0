import { ModelError } from "@/lib/models/model";
import type { World } from "./world";

/** Only the errors of an outage hold these words. */
export const OUTAGE = "The endpoint is out";

const FAILURES = [
  () => new ModelError(OUTAGE, {}),
  () => new ModelError(OUTAGE, {}),
  () => new ModelError(OUTAGE, { afterMs: 8_000 }),
  () => new ModelError(OUTAGE, { isRateLimit: true }),
  () => new ModelError(OUTAGE, undefined, { needsPerson: true }),
];

/** Periods in which the model fails every request. They outlast crashes, and some the faults. */
export class ModelOutages {
  onMended = (): unknown => undefined;
  private endsAt = 0;
  private failure = FAILURES[0]!;
  private mends = 0;

  constructor(private readonly world: World) {}

  get fingerprint() {
    return `connection ${this.mends}`;
  }

  maybeBegin() {
    const { random, time, plan } = this.world;
    if (!random.chance(plan.outageRate)) return;
    if (time.now < this.endsAt) return this.mend();
    this.failure = random.pick(FAILURES);
    this.endsAt = time.now + random.pick([100, 800, 2_000, 60_000, 60_000, 4_000_000]);
  }

  failIfDown() {
    if (this.world.time.now < this.endsAt) throw this.failure();
  }

  waitOut() {
    return this.world.time.run(Math.max(0, this.endsAt - this.world.time.now));
  }

  private mend() {
    this.world.count("mended connection");
    this.endsAt = 0;
    this.mends++;
    this.onMended();
  }
}
