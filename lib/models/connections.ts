import { connectionName, type ConnectionInput, type Protocol } from "@/lib/domain/models";
import type { Principal } from "@/lib/domain/principal";
import { TOUR_MODEL } from "@/lib/domain/tour";
import { Problem } from "@/lib/util/problem";
import { splitModelName } from "./endpoint";
import type { EnvironmentModels } from "./environment";
import type { ConnectionWithKey, SavedConnections } from "./saved-connections";

const VARIABLES_BY_NAME = new Map([
  ["openai", "OPENAI_API_KEY or OPENAI_BASE_URL"],
  ["anthropic", "ANTHROPIC_API_KEY"],
  ["google", "GEMINI_API_KEY"],
]);

/** The connections from the environment and from the browser, as one list with one default. */
export class ModelConnections {
  constructor(
    private readonly environment: EnvironmentModels,
    private readonly saved: SavedConnections,
  ) {}

  /** On a name clash the environment wins, but a saved connection may supply a missing model. */
  all(): ConnectionWithKey[] {
    const fixed = this.environment.connections;
    const merged = this.saved.all.map((saved) => {
      const fromEnvironment = fixed.find(({ name }) => name === saved.name);
      if (!fromEnvironment) return saved;
      const suppliesModel = !fromEnvironment.model && fromEnvironment.baseUrl === saved.baseUrl;
      const { model } = suppliesModel ? saved : fromEnvironment;
      return { ...fromEnvironment, model, version: saved.version };
    });
    return [...merged, ...fixed.filter(({ name }) => !merged.some((one) => one.name === name))];
  }

  get fixedModel(): string | undefined {
    return this.environment.fixedModel;
  }

  /** The model of the first connection that names one. */
  firstModel(): string | null {
    const first = this.all().find(({ model }) => model !== "");
    return first ? `${first.name}/${first.model}` : null;
  }

  /** The connection that serves a model, with its key. */
  resolve(model: string): ConnectionWithKey & { apiKey: string } {
    const name = splitModelName(model)?.connection;
    const connection = this.find(name);
    if (connection) return { ...connection, apiKey: requireKey(connection) };

    const examples = this.all().map((one) => `${one.name}/${one.model || "<model>"}`);
    const variables = VARIABLES_BY_NAME.get(name ?? "");
    const advice = variables
      ? `Set ${variables}, or add it in the model settings.`
      : 'Choose another model, written as "connection/model".';
    const available = examples.join(", ") || "none";
    throw new Problem(400, `No connection serves "${model}". ${advice} Connected: ${available}.`);
  }

  /** The key to use with what an admin has entered. A stored key never goes to a new address. */
  keyFor(name: string, input: ConnectionInput): string {
    checkName(name);
    if (input.apiKey !== undefined) return input.apiKey;
    const existing = this.find(name);
    return existing?.baseUrl === input.baseUrl ? requireKey(existing) : "";
  }

  protocolFor(name: string, input: ConnectionInput): Protocol {
    const existing = this.find(name);
    return (
      input.protocol ??
      (existing?.baseUrl === input.baseUrl ? existing.protocol : "chat-completions")
    );
  }

  async save(actor: Principal, name: string, input: ConnectionInput): Promise<void> {
    const apiKey = this.keyFor(name, input);
    const existing = this.find(name);
    const connection = { ...input, name, protocol: this.protocolFor(name, input) };
    if (existing?.source !== "environment") {
      return this.saved.save(actor, { ...connection, apiKey }, input.version);
    }
    const isSame = existing.baseUrl === input.baseUrl && existing.protocol === connection.protocol;
    if (!isSame || input.apiKey) throw setByEnvironmentError(name);
    return this.saved.save(actor, { ...connection, apiKey: "" }, input.version);
  }

  async remove(actor: Principal, name: string, version?: number): Promise<void> {
    const existing = this.find(name);
    if (!existing) throw new Problem(404, "There is no connection with this name.");
    if (existing.source === "environment") throw setByEnvironmentError(name);
    await this.saved.remove(actor, name, version);
  }

  find(name: string | undefined): ConnectionWithKey | undefined {
    return this.all().find((connection) => connection.name === name);
  }
}

function checkName(name: string): void {
  const fault = connectionName.safeParse(name).error?.issues[0]?.message;
  if (fault) throw new Problem(400, `A connection's name ${fault}`);
  if (TOUR_MODEL.startsWith(`${name}/`)) {
    throw new Problem(400, `The name "${name}" is kept for the tour. Choose another.`);
  }
}

function requireKey({ name, apiKey }: ConnectionWithKey): string {
  if (apiKey !== null) return apiKey;
  throw new Problem(
    409,
    `The key of the connection "${name}" cannot be decrypted, because the server's secret has changed. An admin must enter it again in the model settings.`,
  );
}

function setByEnvironmentError(name: string): Problem {
  return new Problem(
    409,
    `The protocol, address and key of "${name}" come from the server's environment. Change them there, or use another name.`,
  );
}
