import { authorize, may } from "@/lib/access/policy";
import { TEAM, type Caps } from "@/lib/agent/caps";
import type { Database } from "@/lib/db/connection";
import type { CapInput } from "@/lib/domain/cap-requests";
import type { CapList } from "@/lib/domain/caps";
import { OPERATOR, type Principal } from "@/lib/domain/principal";
import { ownerNames, readTeam } from "@/lib/store/people";
import { Problem } from "@/lib/util/problem";

/** How people read their caps, and admins change them. */
export class SpendingCaps {
  constructor(private readonly deps: { caps: Caps; database: Database }) {}

  async list(principal: Principal): Promise<CapList> {
    authorize(principal, { action: "see-own-cap" });
    const { caps } = this.deps;
    const seesAll = may(principal, { action: "manage-caps" });
    const people = [...(await this.owners())]
      .filter(([id]) => seesAll || id === principal.id)
      .map(([id, name]) => ({ name, ...caps.ofPerson(id) }));
    return { defaults: caps.defaults, people, team: seesAll ? caps.ofTeam() : null };
  }

  async setForPerson(
    principal: Principal,
    id: string,
    { version, ...limit }: CapInput,
  ): Promise<void> {
    const auditTarget = `caps/people/${await this.nameForChange(principal, id)}`;
    await this.deps.caps.set(principal, id, { auditTarget, limit }, version);
  }

  async resetForPerson(principal: Principal, id: string, version?: number): Promise<void> {
    await this.nameForChange(principal, id);
    await this.deps.caps.remove(principal, id, version);
  }

  async setForTeam(principal: Principal, { version, ...limit }: CapInput): Promise<void> {
    authorize(principal, { action: "manage-caps" });
    await this.deps.caps.set(principal, TEAM, { auditTarget: "caps/team", limit }, version);
  }

  async removeForTeam(principal: Principal, version?: number): Promise<void> {
    authorize(principal, { action: "manage-caps" });
    await this.deps.caps.remove(principal, TEAM, version);
  }

  private async nameForChange(principal: Principal, id: string): Promise<string> {
    authorize(principal, { action: "manage-caps" });
    const name = (await this.owners()).get(id);
    if (name === undefined) throw new Problem(404, "There is no such person.");
    return name;
  }

  /** Names by id. Someone who has been removed stays for the day, as their cap may still pause work. */
  private async owners(): Promise<Map<string, string>> {
    const { database, caps } = this.deps;
    const team = await readTeam(database);
    const nameOf = ownerNames(team);
    const ids = [...team.map(({ id }) => id), OPERATOR.id, ...caps.spendersToday()];
    return new Map(ids.map((id) => [id, nameOf(id)]));
  }
}
