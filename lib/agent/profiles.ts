import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Profile } from "@/lib/models/model";
import type { Agent, Tree } from "@/lib/store/tree";
import { SYSTEM_PROMPTS } from "./prompts";
import type { Toolbox } from "./tool";

export interface HashedProfile {
  hash: string;
  profile: Profile;
}

/** Builds the part of a request that is not conversation. Agents that are alike share one. */
export class Profiles {
  private readonly built = new WeakMap<Tree, Map<string, HashedProfile>>();

  constructor(private readonly toolbox: Toolbox) {}

  of(agent: Agent, model: string): HashedProfile {
    const { tree, session, activation } = agent;
    const schema = activation?.schema ?? null;
    const key = JSON.stringify([model, session.effort, session.persona, session.tools, schema]);
    const built = this.built.get(tree) ?? new Map<string, HashedProfile>();
    const known = built.get(key);
    if (known) return known;

    const tools = [...this.toolbox.offeredTo(agent), this.toolbox.closing].map((tool) => ({
      name: tool.name,
      description: tool.description,
      parameters: tool.parameters(schema),
    }));
    const effort = session.effort ?? undefined;
    const profile = { model, effort, system: SYSTEM_PROMPTS[session.persona], tools };
    const hash = bytesToHex(sha256(utf8ToBytes(JSON.stringify(profile))).subarray(0, 12));
    const hashed = { hash, profile };
    this.built.set(tree, built.set(key, hashed));
    return hashed;
  }
}
