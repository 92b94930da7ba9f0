import { expect, test } from "vitest";
import { BROKEN } from "../engine/harness";
import { linkTo } from "../engine/harness/team";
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

    const shown = await skein.sessions().snapshot(await linkTo(skein, terms), chat.id);
    expect(JSON.stringify(shown)).not.toContain("BROKEN");
    expect(shown.workflows[0]!.phases.map(({ name }) => name)).toEqual([
      "Ask",
      "Phase 2",
      "Report",
    ]);
  },
);
