import type { Database } from "@/lib/db/connection";
import { MAX_TITLE_CHARS } from "@/lib/domain/limits";
import type {
  SubRecipeVersions,
  RecipeChoice,
  RecipeFile,
  ParameterValues,
} from "@/lib/domain/recipes";
import { RESULT_BRIEFING, libraryBriefing, subRecipeBriefing } from "@/lib/recipes/briefing";
import type { RecipeReader, RecipeVersion } from "@/lib/recipes/definition";
import { fieldProblem } from "@/lib/recipes/fields";
import type { RecipeLaunch, Launcher } from "@/lib/recipes/launch";
import { linkSubRecipes, checkLinksComplete, type LinkedRecipes } from "@/lib/recipes/linking";
import { resolveValues } from "@/lib/recipes/values";
import { readStoredVersion } from "@/lib/recipes/versions";
import type { Agent } from "@/lib/store/tree";
import { required } from "@/lib/util/assert";
import { getOrCreate } from "@/lib/util/maps";
import { Problem } from "@/lib/util/problem";
import { SerialQueue } from "@/lib/util/serial-queue";
import { asTitle } from "@/lib/util/text";
import { findLibraryEntry, linkSubRecipesIn, type RecipeLibrary } from "../recipe-library";
import type { RecipeResolver } from "./resolver";

interface LauncherDeps {
  database: Database;
  library: RecipeLibrary;
  reader: RecipeReader;
  resolver: RecipeResolver;
}

/** `versions` has the recipe first, and at least its own sub-recipes. */
interface LaunchSource {
  versions: RecipeVersion[];
  links: SubRecipeVersions;
  presets?: ParameterValues;
}

export class RecipeLauncher implements Launcher {
  private readonly queues = new WeakMap<Agent, SerialQueue>();

  constructor(private readonly deps: LauncherDeps) {}

  async forChat(
    choice: RecipeChoice & { recipeFiles?: RecipeFile[] },
  ): Promise<Partial<RecipeLaunch>> {
    const { recipe, recipeFiles, parameters } = choice;
    const hasValues = Object.keys(parameters ?? {}).length > 0;
    if (recipe === undefined && !recipeFiles && !hasValues) return this.launchWithoutRecipe();
    if (recipe !== undefined && recipeFiles)
      throw fieldProblem("recipeFiles", "cannot go with a recipe");
    const linked = recipeFiles ? await this.fromFiles(recipeFiles) : await this.fromLibrary(recipe);
    const launch = await this.launch(linked, choice, null);
    const { schema, setup } = launch;
    const instructions = joined(setup.instructions, schema ? RESULT_BRIEFING : "");
    return { ...launch, setup: { ...setup, instructions, schema } };
  }

  /** One at a time for a parent, so that its children are created in the order of its calls. */
  forChild(parent: Agent, choice: RecipeChoice): Promise<RecipeLaunch> {
    const queue = getOrCreate(this.queues, parent, () => new SerialQueue());
    return queue.run(() => this.launchChild(parent, choice));
  }

  private async launchChild(parent: Agent, choice: RecipeChoice): Promise<RecipeLaunch> {
    const { setup, tools } = parent.session;
    const { subRecipes = [], links = {} } = setup ?? {};
    const sub = subRecipes.find(({ name }) => name === choice.recipe);
    if (!sub) {
      const ownNames = subRecipes.map(({ name }) => name);
      return this.launch(await this.fromLibrary(choice.recipe, ownNames), choice, tools);
    }
    const versions = await Promise.all(
      [sub.version, ...(links[sub.version] ?? [])].map((version) =>
        readStoredVersion(this.deps.database, parent.tree, version),
      ),
    );
    const launch = await this.launch({ versions, links, presets: sub.values }, choice, tools);
    const lane = sub.sequential ? sub.name : undefined;
    return { ...launch, isSubRecipe: true, versions: [], setup: { ...launch.setup, lane } };
  }

  /** The recipe list is fixed when a chat starts, so later changes keep its prompt cache valid. */
  private async launchWithoutRecipe(): Promise<Partial<RecipeLaunch>> {
    const entries = await this.deps.library.entries();
    const offers = entries
      .filter((entry) => linkSubRecipesIn(entries, entry).missing.length === 0)
      .map(({ name, content }) => ({ name, definition: content.definition }));
    return offers.length > 0 ? { setup: { instructions: libraryBriefing(offers) } } : {};
  }

  private async fromLibrary(
    wanted: string | undefined,
    ownNames: string[] = [],
  ): Promise<LinkedRecipes> {
    if (wanted === undefined) throw fieldProblem("parameters", "they need a recipe");
    const entries = await this.deps.library.entries();
    const entry = findLibraryEntry(entries, wanted);
    if (!entry) {
      const names = [...ownNames, ...entries.map(({ name }) => name)].join(", ");
      const choices = names ? `Choose from: ${names}.` : "The library is empty.";
      throw new Problem(400, `recipe: there is none named "${wanted}". ${choices}`);
    }
    const linked = linkSubRecipesIn(entries, entry);
    checkLinksComplete(linked);
    return linked;
  }

  private async fromFiles(files: RecipeFile[]): Promise<LinkedRecipes> {
    const versions = await Promise.all(files.map((file) => this.deps.library.read(file)));
    const linked = linkSubRecipes(required(versions[0], "a recipe has a file"), versions);
    checkLinksComplete(linked);
    return linked;
  }

  private async launch(
    { versions, links, presets }: LaunchSource,
    { parameters = {} }: RecipeChoice,
    inheritedTools: string[] | null,
  ): Promise<RecipeLaunch> {
    const { reader, resolver } = this.deps;
    const { version, definition } = required(versions[0], "the recipe precedes its sub-recipes");
    const values = resolveValues(definition.parameters, parameters, presets);
    const texts = definition.isLiteral ? definition : await reader.render(definition, values);
    const subs = texts.subRecipes.map((sub, at) => ({
      ...sub,
      ...required(
        versions.find((one) => one.version === links[version]?.[at]),
        "every sub-recipe is linked",
      ),
    }));
    const title = asTitle(definition.title, MAX_TITLE_CHARS);
    const own = texts.instructions.trim() && `# Your instructions\n\n${texts.instructions}`;
    return {
      title,
      prompt: texts.prompt.trim() && texts.prompt,
      model: resolver.modelFor(definition),
      tools: resolver.toolsFor(definition, inheritedTools),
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
