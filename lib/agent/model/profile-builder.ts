import type { Models, RequestProfile } from "@/lib/models/model";
import type { Agent, Tree } from "@/lib/store/tree";
import { sha256Hex } from "@/lib/util/digest";
import { resultSchemaOf } from "../result/submission";
import { WEB_SEARCH, type Tool, type Toolbox } from "../tool-calls/tool";
import { systemPrompt } from "./prompts";

export interface HashedProfile {
  hash: string;
  profile: RequestProfile;
}

export function hashProfile(profile: RequestProfile): HashedProfile {
  return { hash: sha256Hex(JSON.stringify(profile), 24), profile };
}

const nameOf = ({ name }: Tool): string => name;

/** Builds the part of a request that is not conversation. Agents that are alike share one. */
export class ProfileBuilder {
  private built = new WeakMap<Tree, Map<string, HashedProfile>>();
  private builtFrom: readonly Tool[] = [];

  constructor(
    private readonly toolbox: Toolbox,
    private readonly models: Pick<Models, "hasWebSearch">,
  ) {}

  build(agent: Agent, model: string): HashedProfile {
    if (this.builtFrom !== this.toolbox.tools) {
      this.builtFrom = this.toolbox.tools;
      this.built = new WeakMap();
    }
    const { tree, session } = agent;
    const schema = resultSchemaOf(agent);
    const { instructions, temperature } = session.setup ?? {};
    const maySearch =
      (session.tools?.includes(WEB_SEARCH) ?? true) && this.models.hasWebSearch(model);
    const settings = [session.effort, session.persona, session.tools, instructions, temperature];
    const key = JSON.stringify([model, settings, schema, maySearch, session.sentTools]);
    const built = this.built.get(tree) ?? new Map<string, HashedProfile>();
    const known = built.get(key);
    if (known) return known;

    const { toolbox } = this;
    const sent = toolbox.sentTo(agent);
    const tools = [...sent, toolbox.closing].map((tool) => ({
      name: tool.name,
      description: tool.description,
      parameters: tool.parameters(schema),
    }));
    const effort = session.effort ?? undefined;
    const omitted = toolbox.omittedFor(agent, "built-in");
    const prompt = systemPrompt(session.persona, sent.map(nameOf), omitted.map(nameOf));
    const system = [prompt, instructions].filter(Boolean).join("\n\n");
    const profile: RequestProfile = { model, effort, temperature, system, tools };
    if (maySearch && !toolbox.named(WEB_SEARCH)) profile.webSearch = true;
    const hashed = hashProfile(profile);
    this.built.set(tree, built.set(key, hashed));
    return hashed;
  }
}
