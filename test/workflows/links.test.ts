import { expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { newShare } from "@/lib/domain/shares";
import { BROKEN } from "../engine/harness";
import { answerIn, runs, startWithWorkflows } from "./support";

const REWORDS = `phase(args.first);
const [{ error }] = await parallel([() => ask("Bad")]);
const reworded = error.slice(-20).toUpperCase();
phase(reworded);
phase("Report");
log(reworded);
return reworded;`;

test.each([{ detail: "conversation" }, { detail: "full" }, { detail: "full", live: false }])(
  "a link with %j does not show a child's error that the script has reworded",
  async (terms) => {
    const skein = await startWithWorkflows({ chat: runs(REWORDS, { first: "Ask" }), Bad: BROKEN });
    const { chat } = skein;
    await chat.send("Go.");
    expect((await answerIn(chat)).text).toContain("BROKEN");

    const share = await skein.engine().shares.create(OPERATOR, chat.id, newShare.parse(terms));
    const shown = await skein.sessions().snapshot({ kind: "link", ...share }, chat.id);
    expect(JSON.stringify(shown)).not.toContain("BROKEN");
    expect(shown.workflows[0]!.phases.map(({ name }) => name)).toEqual([
      "Ask",
      "Phase 2",
      "Report",
    ]);
  },
);
