import { MAX_TITLE_CHARS } from "@/lib/domain/limits";
import { Problem } from "@/lib/domain/problem";
import { Queue } from "@/lib/domain/queue";
import type { Links, RecipeChoice, RecipeFile, Values } from "@/lib/domain/recipes";
import { asTitle } from "@/lib/domain/text";
import { ASKS_FOR_RESULT, libraryBriefing, subRecipeBriefing } from "@/lib/recipes/briefing";
import type { RecipeReader, Version } from "@/lib/recipes/definition";
import { faultAt } from "@/lib/recipes/fields";
import type { Launch, Launcher } from "@/lib/recipes/launch";
import { link, refuseIncomplete, type Linked } from "@/lib/recipes/linking";
import { valuesFor } from "@/lib/recipes/values";
import { keptVersion } from "@/lib/recipes/versions";
import type { Database } from "@/lib/store/connection";
import type { Agent } from "@/lib/store/tree";
import type { Fittings } from "./fittings";
import { findEntry, linkIn, type Library } from "./library";

interface LauncherParts {
  database: Database;
  library: Library;
  reader: RecipeReader;
  fittings: Fittings;
}

/** `versions` has the recipe first, and at least its own sub-recipes. */
interface Source {
  versions: Version[];
  links: Links;
  presets?: Values;
}

export class RecipeLauncher implements Launcher {
  private readonly queues = new WeakMap<Agent, Queue>();

  constructor(private readonly parts: LauncherParts) {}

  async forChat(choice: RecipeChoice & { recipeFiles?: RecipeFile[] }): Promise<Partial<Launch>> {
    const { recipe, recipeFiles, parameters } = choice;
    const hasValues = Object.keys(parameters ?? {}).length > 0;
    if (recipe === undefined && !recipeFiles && !hasValues) return this.briefed();
    if (recipe !== undefined && recipeFiles)
      throw faultAt("recipeFiles", "cannot go with a recipe");
    const linked = recipeFiles ? await this.fromFiles(recipeFiles) : await this.fromLibrary(recipe);
    const launch = await this.launch(linked, choice, null);
    const { schema, setup } = launch;
    const instructions = joined(setup.instructions, schema ? ASKS_FOR_RESULT : "");
    return { ...launch, setup: { ...setup, instructions, schema } };
  }

  /** One at a time for a parent, so that its children are created in the order of its calls. */
  forChild(parent: Agent, choice: RecipeChoice): Promise<Launch> {
    const queue = this.queues.get(parent) ?? new Queue();
    this.queues.set(parent, queue);
    return queue.run(() => this.launchChild(parent, choice));
  }

  private async launchChild(parent: Agent, choice: RecipeChoice): Promise<Launch> {
    const { setup, tools } = parent.session;
    const { subRecipes = [], links = {} } = setup ?? {};
    const sub = subRecipes.find(({ name }) => name === choice.recipe);
    if (!sub) {
      const ownNames = subRecipes.map(({ name }) => name);
      return this.launch(await this.fromLibrary(choice.recipe, ownNames), choice, tools);
    }
    const versions = await Promise.all(
      [sub.version, ...links[sub.version]!].map((version) =>
        keptVersion(this.parts.database, parent.tree, version),
      ),
    );
    const launch = await this.launch({ versions, links, presets: sub.values }, choice, tools);
    const lane = sub.sequential ? sub.name : undefined;
    return { ...launch, versions: [], setup: { ...launch.setup, lane } };
  }

  /** The recipe list is fixed when a chat starts, so later changes keep its prompt cache valid. */
  private async briefed(): Promise<Partial<Launch>> {
    const entries = await this.parts.library.entries();
    const offers = entries
      .filter((entry) => linkIn(entries, entry).missing.length === 0)
      .map(({ name, content }) => ({ name, definition: content.definition }));
    return offers.length > 0 ? { setup: { instructions: libraryBriefing(offers) } } : {};
  }

  private async fromLibrary(wanted: string | undefined, ownNames: string[] = []): Promise<Linked> {
    if (wanted === undefined) throw faultAt("parameters", "they need a recipe");
    const entries = await this.parts.library.entries();
    const entry = findEntry(entries, wanted);
    if (!entry) {
      const names = [...ownNames, ...entries.map(({ name }) => name)].join(", ");
      const choices = names ? `Choose from: ${names}.` : "The library is empty.";
      throw new Problem(400, `recipe: there is none named "${wanted}". ${choices}`);
    }
    const linked = linkIn(entries, entry);
    refuseIncomplete(linked);
    return linked;
  }

  private async fromFiles(files: RecipeFile[]): Promise<Linked> {
    const versions = await Promise.all(files.map((file) => this.parts.library.read(file)));
    const linked = link(versions[0]!, versions);
    refuseIncomplete(linked);
    return linked;
  }

  private async launch(
    { versions, links, presets }: Source,
    { parameters = {} }: RecipeChoice,
    inheritedTools: string[] | null,
  ): Promise<Launch> {
    const { reader, fittings } = this.parts;
    const { version, definition } = versions[0]!;
    const values = valuesFor(definition.parameters, parameters, presets);
    const texts = definition.isLiteral ? definition : await reader.render(definition, values);
    const subs = texts.subRecipes.map((sub, at) => ({
      ...sub,
      ...versions.find((one) => one.version === links[version]![at])!,
    }));
    const title = asTitle(definition.title, MAX_TITLE_CHARS);
    const own = texts.instructions.trim() && `# Your instructions\n\n${texts.instructions}`;
    return {
      title,
      prompt: texts.prompt.trim() && texts.prompt,
      model: fittings.modelFor(definition),
      tools: fittings.toolsFor(definition, inheritedTools),
      schema: definition.schema,
      versions,
      setup: {
        instructions: joined(own, subRecipeBriefing(subs)),
        temperature: definition.temperature,
        maxSteps: definition.maxTurns,
        retry: texts.retry,
        recipe: { title, version, values, activities: texts.activities },
        links,
        subRecipes: subs.map((sub) => ({
          name: sub.name,
          version: sub.version,
          values: sub.values,
          sequential: sub.sequential,
        })),
      },
    };
  }
}

function joined(...sections: string[]): string {
  return sections.filter(Boolean).join("\n\n");
}
