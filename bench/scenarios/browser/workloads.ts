import { setTimeout as sleep } from "node:timers/promises";
import { byAgent, delegate, finish, heldAt, opensWith } from "@/e2e/support/agents";
import type { ReplyPart, Script } from "@/e2e/support/model";
import type { Actor } from "@/lib/domain/principal";
import { nextIndexBatch } from "@/lib/store/search/indexer";
import { withStore } from "../../support/stopped-store";
import { History } from "../archive/history";
import { below, LANGUAGES, passage, phrase } from "../archive/prose";

export const STREAMING_CHILDREN = 200;
export const LAST_WORDS = "That is all for today.";

const CHILD_PACE = { wordMs: 50, calls: 1 };
/** Fast enough to fill the transcript to its limit within three minutes. */
const CHAT_PACE = { wordMs: 10, calls: 8 };
const ENGLISH = LANGUAGES[0]!;

/** A reply as models write them: paragraphs and a list, and now and then code or a table. */
function markdownReply(): string {
  const words = (count: number): string => phrase(ENGLISH, count);
  const extras = [
    `\`\`\`js\nconst total = sum(${below(100)});\nconsole.log(total);\n\`\`\``,
    `| Step | Owner |\n| - | - |\n| ${words(2)} | ${words(1)} |\n| ${words(3)} | ${words(1)} |`,
  ];
  return [
    `**${words(3)}** ${passage(ENGLISH, 4)}`,
    `- ${words(8)}\n- \`${words(1)}\` ${words(6)}`,
    extras[below(6)] ?? passage(ENGLISH, 3),
  ].join("\n\n");
}

/** Writes a chat into a stopped server's database, and answers with its id. */
export function writeLongChat(dataDir: string, owner: Actor, length: number): Promise<string> {
  return withStore(dataDir, async ({ writer, database }) => {
    const id = await writer.commit((tx) => {
      const { chat } = new History(tx, owner, "private");
      for (let left = Math.ceil(length / 2); left > 0; left--) {
        const [question, reply] = [passage(ENGLISH, 3), left > 1 ? markdownReply() : LAST_WORDS];
        tx.append(chat, { role: "user", author: owner, parts: [{ type: "text", text: question }] });
        tx.append(chat, {
          role: "assistant",
          author: chat.actor,
          parts: [{ type: "text", text: reply }],
        });
      }
      return chat.id;
    });
    // Otherwise the server would be indexing it while pages are timed.
    await writer.readThenWrite(() =>
      nextIndexBatch(database, { entries: 2 * length, bytes: Infinity }),
    );
    return id;
  });
}

function parts(count: number): string[] {
  return Array.from({ length: count }, (_, at) => `Part ${at + 1}`);
}

/** A chat that delegates in one step, to children that finish once they may pass. */
export function fanOut(children: number, held: { pass(): Promise<void> }): Script {
  const open = opensWith(delegate(...parts(children)));
  return byAgent({
    // The one call that offers no tools asks for a summary.
    chat: (request) => (request.tools.length === 0 ? "A summary." : open(request)),
    child: () => heldAt(held, passage(ENGLISH, 2), finish(markdownReply()))(),
  });
}

/** A chat and its children, which all stream a reply, call tools, and so on without end. */
export function endlessWork(children: number): Script {
  let chatsPrompt: string | undefined;
  return ({ tools, system }) => {
    if (tools.length === 0) return "A summary.";
    if (chatsPrompt) return step(system === chatsPrompt ? CHAT_PACE : CHILD_PACE);
    chatsPrompt = system;
    return delegate(...parts(children));
  };
}

async function* step({ wordMs, calls }: typeof CHAT_PACE): AsyncIterable<ReplyPart> {
  for (const word of markdownReply().split(/(?<= )/)) yield await sleep(wordMs, word);
  // The same calls over and over would be stopped as a loop.
  yield { calls: Array.from({ length: calls }, () => ["list_files", { glob: `*.${Date.now()}` }]) };
}

/** One block of code after another, each nearly as long as is coloured, at 1,000 lines a minute. */
export async function* endlessCode(): AsyncIterable<ReplyPart> {
  for (;;) {
    yield "\n```cpp\n";
    // Plain words are what its grammar is slowest at.
    yield `${phrase(ENGLISH, 1_500)}\n`;
    for (let line = 0; line < 150; line++) {
      yield await sleep(60, `  if (rows[${line}] > 0) total += price("${phrase(ENGLISH, 2)}");\n`);
    }
    yield "```\n";
  }
}

export const RUN_OVER_TICKETS = {
  path: "tickets.csv",
  task: "Triage {{ticket}}: {{text}}",
  schema: { type: "object", properties: { team: { type: "string" }, hours: { type: "number" } } },
  output: "triaged.csv",
  tools: [],
};

export function ticketSheet(rows: number): Buffer<ArrayBuffer> {
  const lines = Array.from(
    { length: rows },
    (_, at) => `Ticket ${at + 1},"${phrase(ENGLISH, 12)}"`,
  );
  return Buffer.from(["ticket,text", ...lines].join("\n"));
}

/** Each row takes two seconds, so 200 at once end at about 100 a second. */
export const triage: Script = ({ firstUser }) =>
  firstUser.includes("Triage Ticket")
    ? sleep(1_000 + below(2_000), finish({ team: phrase(ENGLISH, 1), hours: below(40) }))
    : "Noted.";
