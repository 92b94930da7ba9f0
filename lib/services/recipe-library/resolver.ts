import { WEB_SEARCH, type Toolbox } from "@/lib/agent/tool-calls/tool";
import type { Models } from "@/lib/models/model";
import type { RecipeDefinition } from "@/lib/recipes/definition";
import { selectRecipeTools, toolWarnings } from "@/lib/recipes/tools";
import { ignoreProblem } from "@/lib/util/problem";

/** Resolves the model and tools that a recipe asks for against those that this server has now. */
export class RecipeResolver {
  constructor(
    private readonly models: Models,
    private readonly toolbox: Toolbox,
  ) {}

  /** Undefined if it pins none, or one that is not connected. */
  modelFor({ model }: RecipeDefinition): string | undefined {
    if (!model) return undefined;
    const { provider, name } = model;
    const usualProvider = this.models.defaultModel()?.split("/")[0];
    const meanings = provider ? [`${provider}/${name}`] : [name, `${usualProvider}/${name}`];
    return meanings.find((meaning) => this.isConnected(meaning));
  }

  toolsFor(definition: RecipeDefinition, inherited: string[] | null): string[] | undefined {
    return selectRecipeTools(definition, this.toolsOn(definition), inherited);
  }

  warningsAbout(definition: RecipeDefinition): string[] {
    const { model } = definition;
    const warnings = toolWarnings(definition, this.toolsOn(definition));
    if (!model || this.modelFor(definition)) return warnings;
    const pinned = [model.provider, model.name].filter(Boolean).join("/");
    const usual = this.models.defaultModel() ?? "none is connected yet";
    return [
      ...warnings,
      `${model.field}: ${pinned} is not connected, so the usual model runs (${usual}).`,
    ];
  }

  private toolsOn(definition: RecipeDefinition): string[] {
    const model = this.modelFor(definition) ?? this.models.defaultModel() ?? "";
    const searches = this.models.hasWebSearch(model) ? [WEB_SEARCH] : [];
    return [...new Set([...this.toolbox.names(), ...searches])];
  }

  private isConnected(model: string): boolean {
    try {
      this.models.check(model);
      return true;
    } catch (error) {
      ignoreProblem(error);
      return false;
    }
  }
}
