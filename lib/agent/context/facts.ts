import type { ApprovalMode } from "@/lib/domain/asks";
import { absolutePath } from "@/lib/domain/files";
import type { Facts } from "@/lib/domain/message";
import { FACTS_TAG, quote } from "@/lib/domain/quoting";
import type { StoredMessage } from "@/lib/domain/stored-parts";
import type { ModelChoice, Models } from "@/lib/models/model";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import { pluralize } from "@/lib/util/text";
import { canonicalTimeZone, formatDateIn, localTimeZone } from "@/lib/util/time-zones";
import { guidanceMessage } from "../conversation";
import type { Tool, Toolbox } from "../tool-calls/tool";

const MAX_LISTED_MODELS = 20;
const OPENING = "From Skein. Note it and carry on. A later line replaces one on the same subject.";

const APPROVALS: Record<ApprovalMode, string> = {
  ask: "Ask. If a call needs a person's approval, Skein asks them, so just make the call.",
  automatic: "Automatic. Calls run without anyone's approval.",
  "read-only":
    "Read-only. Any call or command that would change something is refused, so describe a change instead of making it. Reading, delegating and workflows are allowed. Only the chat's owner can lift this.",
};

/**
 * Tells agents what varies by session or by time. It goes in hidden rows and not in the system
 * prompt, so that a change leaves the cached prefix as it is.
 */
export class FactTeller {
  private readonly serverTimeZone = canonicalTimeZone(localTimeZone()) ?? "UTC";

  constructor(
    private readonly toolbox: Toolbox,
    private readonly models: Pick<Models, "choices" | "childModel" | "defaultModel">,
  ) {}

  hasNews(agent: Agent, told: Facts, now: number): boolean {
    return this.news(agent, told, now).length > 0;
  }

  /** Appends one row with whatever differs from what the agent has been told. */
  tell(tx: Transaction, agent: Agent, told: Facts): void {
    this.toolbox.pinSentTools(tx, agent);
    const news = this.news(agent, told, tx.now);
    if (news.length === 0) return;
    const lines = news.map(([subject, fact]) => `${subject}: ${fact}`);
    const text = [`<${FACTS_TAG}>`, OPENING, ...lines, `</${FACTS_TAG}>`].join("\n");
    tx.append(agent, { ...guidanceMessage(text), notes: { facts: Object.fromEntries(news) } });
  }

  private news(agent: Agent, told: Facts, now: number): [string, string][] {
    const { asker, cwd } = agent.session;
    const timeZone = asker?.timeZone ?? this.serverTimeZone;
    const facts = {
      Date: formatDateIn(timeZone, now),
      "Time zone": asker?.timeZone ?? `${timeZone} (the server's)`,
      "Person asking": asker && quote(asker.name),
      "Working directory": quote(absolutePath(cwd)),
      Approvals: APPROVALS[agent.tree.root.session.approvals],
      Models: this.knowsDelegate(agent) && this.describeModels(agent),
      "Also in `more_tools`": nameByServer(this.toolbox.omittedFor(agent, "sources")),
    };
    return Object.entries(facts).flatMap(([subject, given]): [string, string][] => {
      const fact = given || (subject in told ? "Nothing now." : undefined);
      return fact === undefined || fact === told[subject] ? [] : [[subject, fact]];
    });
  }

  /** Only an agent that has seen the arguments of `delegate` has any use for a list of models. */
  private knowsDelegate(agent: Agent): boolean {
    if (this.toolbox.sentTo(agent).some(({ name }) => name === "delegate")) return true;
    return agent.history.some(({ notes }) => notes.described === "delegate");
  }

  private describeModels({ session }: Agent): string | undefined {
    const own = session.model ?? this.models.defaultModel();
    if (own === null) return undefined;
    const usual = this.models.childModel() ?? own;
    const choices = this.models.choices(own).slice(0, MAX_LISTED_MODELS).map(describeChoice);
    return `You are ${own}. Unless you give it a \`model\`, a child runs on ${usual}, and a fork on yours. The choices, in US dollars for a million tokens: ${choices.join("; ")}.`;
  }
}

function describeChoice({ model, price }: ModelChoice): string {
  return `${model} (${price ? `${price.input} in, ${price.output} out` : "price unknown"})`;
}

/** An MCP server can have a hundred tools, so they are only counted. */
function nameByServer(tools: Tool[]): string {
  const counts = new Map<string, number>();
  for (const { name } of tools) {
    const pattern = name.replace(/^(mcp__.+?__).*/, "$1*");
    counts.set(pattern, (counts.get(pattern) ?? 0) + 1);
  }
  const names = [...counts].map(([name, count]) =>
    name.endsWith("*") ? `${name} (${pluralize(count, "tool")})` : name,
  );
  return names.join(", ");
}

/** An agent works for whoever last wrote to it, or for whom its parent works if that wrote last. */
export function noteAsker(tx: Transaction, agent: Agent, input: readonly StoredMessage[]): void {
  for (const { author, notes } of input.toReversed()) {
    if (author.kind === "system" || notes.talk) continue;
    if (author.kind === "person") return tx.updateSession(agent, { asker: author });
    if (author.id === agent.parent?.id)
      return tx.updateSession(agent, { asker: agent.parent.session.asker });
  }
}
