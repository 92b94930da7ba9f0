import { utf8ToBytes } from "@noble/hashes/utils.js";
import { asc } from "drizzle-orm";
import { authorize, may } from "@/lib/access/policy";
import { ResourceStore, type ResourceDeps } from "@/lib/access/resource-store";
import { checkResultSchema } from "@/lib/agent/result/schema";
import { recipes } from "@/lib/db/schema/recipes";
import { AGENT_HANDLE } from "@/lib/domain/mentions";
import type { Principal } from "@/lib/domain/principal";
import { MAX_RECIPES, checkRecipeSize, missingRecipeWarning } from "@/lib/domain/recipes";
import type { Recipe, RecipeCheck, RecipeFile } from "@/lib/domain/recipes";
import type { RecipeReader, RecipeVersion } from "@/lib/recipes/definition";
import { fieldProblem } from "@/lib/recipes/fields";
import { linkSubRecipes, type LinkedRecipes } from "@/lib/recipes/linking";
import { sha256Hex } from "@/lib/util/digest";
import { errorMessage, Problem } from "@/lib/util/problem";
import { SerialQueue } from "@/lib/util/serial-queue";
import type { RecipeResolver } from "./recipe-library/resolver";

const MAX_NAME_CHARS = 48;

type RecipeRow = typeof recipes.$inferSelect;

export type LibraryEntry = Omit<RecipeRow, "content"> & {
  content: RecipeVersion;
};

interface LibraryDeps extends ResourceDeps {
  newId: () => string;
  reader: RecipeReader;
  resolver: RecipeResolver;
}

/** The team's recipes. They are read from the database on first use, and then kept in memory. */
export class RecipeLibrary {
  private readonly rows: ResourceStore<RecipeRow>;
  private loaded: LibraryEntry[] | undefined;
  /** An import looks at every other recipe, to replace an earlier file or to find a free name. */
  private readonly changes = new SerialQueue();

  constructor(private readonly deps: LibraryDeps) {
    this.rows = new ResourceStore(deps, {
      table: recipes,
      noun: "recipe",
      audit: (change, { name }) => ({ action: `recipe.${change}`, target: name }),
      limit: {
        max: MAX_RECIPES,
        refusal: `The library holds ${MAX_RECIPES} recipes. Delete one first.`,
      },
    });
  }

  /** By name. */
  async entries(): Promise<LibraryEntry[]> {
    if (this.loaded) return this.loaded;
    const rows = await this.rows.list({ orderBy: asc(recipes.name) });
    return (this.loaded ??= rows as LibraryEntry[]);
  }

  /** Parses and checks a recipe file. Every source of recipes goes through here. */
  async read({ name: fileName, source }: RecipeFile): Promise<RecipeVersion> {
    checkRecipeSize(utf8ToBytes(source).length);
    const definition = await this.deps.reader.read(source);
    try {
      if (definition.schema) checkResultSchema(definition.schema);
    } catch (error) {
      throw fieldProblem("response.json_schema", errorMessage(error));
    }
    const version = sha256Hex(JSON.stringify([fileName, source]), 24);
    return { version, fileName, source, definition };
  }

  async list(principal: Principal): Promise<{ recipes: Recipe[] }> {
    authorize(principal, { action: "see-recipes" });
    const entries = await this.entries();
    return { recipes: entries.map((entry) => this.viewOf(principal, entry, entries)) };
  }

  async get(principal: Principal, id: string): Promise<Recipe & { source: string }> {
    authorize(principal, { action: "see-recipes" });
    const entries = await this.entries();
    const entry = requireEntry(entries, id);
    return { ...this.viewOf(principal, entry, entries), source: entry.content.source };
  }

  /** Reports what an import would report, and stores nothing. */
  async check(principal: Principal, file: RecipeFile): Promise<RecipeCheck> {
    authorize(principal, { action: "add-recipe" });
    const content = await this.read(file);
    return this.checkOf({ content, ownerId: principal.id }, await this.entries());
  }

  /**
   * The same person's file of the same name and title is replaced, unless another version was
   * expected. Any other is a new recipe.
   */
  async add(principal: Principal, file: RecipeFile, version?: number): Promise<Recipe> {
    authorize(principal, { action: "add-recipe" });
    const content = await this.read(file);
    const { title } = content.definition;
    return this.change(async (entries) => {
      const earlier = entries.find(
        ({ ownerId, content: { fileName, definition } }) =>
          ownerId === principal.id && fileName === file.name && definition.title === title,
      );
      if (earlier?.content.source === file.source) return this.viewOf(principal, earlier, entries);
      if (earlier && version !== undefined && version !== earlier.version) {
        const detail = `You already have a recipe called “${title}”. Saving replaces its text.`;
        throw new Problem(409, detail, { currentVersion: earlier.version });
      }
      if (earlier) return this.store(principal, { ...earlier, content }, entries);
      const entry = { id: this.deps.newId(), name: freeName(title, entries), content };
      return this.store(principal, { ...entry, ownerId: principal.id }, entries);
    });
  }

  replace(principal: Principal, id: string, source: string, version?: number): Promise<Recipe> {
    return this.change(async (entries) => {
      const entry = requireEditableEntry(principal, entries, id);
      const content = await this.read({ name: entry.content.fileName, source });
      return this.store(principal, { ...entry, content }, entries, version);
    });
  }

  remove(principal: Principal, id: string, version?: number): Promise<void> {
    return this.change(async (entries) => {
      const entry = requireEditableEntry(principal, entries, id);
      await this.rows.remove(principal, entry.id, version);
      this.loaded = entries.filter((other) => other !== entry);
    });
  }

  private async store(
    principal: Principal,
    changed: Omit<LibraryEntry, "updatedAt" | "version">,
    entries: LibraryEntry[],
    expectedVersion?: number,
  ): Promise<Recipe> {
    const row = { ...changed, updatedAt: this.deps.clock.now() };
    const { version } = await this.rows.put(principal, row.id, () => row, expectedVersion);
    const entry = { ...row, version };
    const others = entries.filter(({ id }) => id !== entry.id);
    this.loaded = [...others, entry].toSorted((a, b) => (a.name < b.name ? -1 : 1));
    return this.viewOf(principal, entry, this.loaded);
  }

  private change<Result>(work: (entries: LibraryEntry[]) => Promise<Result>): Promise<Result> {
    return this.changes.run(async () => work(await this.entries()));
  }

  private checkOf(
    entry: Pick<LibraryEntry, "content" | "ownerId">,
    entries: LibraryEntry[],
  ): RecipeCheck {
    const { definition } = entry.content;
    const { missing } = linkSubRecipesIn(entries, entry);
    const warnings = [
      ...missing.map(missingRecipeWarning),
      ...this.deps.resolver.warningsAbout(definition),
      ...definition.warnings,
    ];
    return { title: definition.title, parameters: definition.parameters, warnings, missing };
  }

  private viewOf(principal: Principal, entry: LibraryEntry, entries: LibraryEntry[]): Recipe {
    const { id, name, version, content } = entry;
    return {
      id,
      name,
      version,
      ...this.checkOf(entry, entries),
      fileName: content.fileName,
      description: content.definition.description,
      hasPrompt: content.definition.prompt.trim() !== "",
      canChange: may(principal, { action: "change-recipe", ownerId: entry.ownerId }),
    };
  }
}

/** Among files of one name the owner's come first, so nobody else's import can displace them. */
export function linkSubRecipesIn(
  entries: LibraryEntry[],
  { content, ownerId }: Pick<LibraryEntry, "content" | "ownerId">,
): LinkedRecipes {
  if (content.definition.subRecipes.length === 0) return linkSubRecipes(content, []);
  const rank = (entry: LibraryEntry): number => Number(entry.ownerId === ownerId);
  const inOrder = entries.toSorted((a, b) => rank(b) - rank(a) || b.updatedAt - a.updatedAt);
  return linkSubRecipes(
    content,
    inOrder.map((entry) => entry.content),
  );
}

export function findLibraryEntry(
  entries: LibraryEntry[],
  wanted: string,
): LibraryEntry | undefined {
  return (
    entries.find(({ id, name }) => id === wanted || name === wanted) ??
    entries.find(({ content }) => content.definition.title === wanted)
  );
}

function requireEntry(entries: LibraryEntry[], id: string): LibraryEntry {
  const entry = findLibraryEntry(entries, id);
  if (!entry) throw new Problem(404, "There is no recipe with this id.");
  return entry;
}

function requireEditableEntry(
  principal: Principal,
  entries: LibraryEntry[],
  id: string,
): LibraryEntry {
  const entry = requireEntry(entries, id);
  authorize(principal, { action: "change-recipe", ownerId: entry.ownerId });
  return entry;
}

function freeName(title: string, entries: LibraryEntry[]): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["recipe"];
  const stem = Array.from(words.join("-")).slice(0, MAX_NAME_CHARS).join("").replace(/-$/, "");
  const taken = new Set([AGENT_HANDLE, ...entries.map(({ name }) => name)]);
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
  return name;
}
