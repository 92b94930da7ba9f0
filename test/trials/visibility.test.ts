import { expect, onTestFinished, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { newShare, type Reader } from "@/lib/domain/shares";
import { nodeClock } from "@/lib/platform/node/clock";
import { ChatSearch } from "@/lib/services/chat-search";
import { SearchIndexer } from "@/lib/store/search/indexer";
import { delegate, done, inTurn, PATIENCE, problem } from "../engine/harness";
import { startWorkspace } from "../workspace/support";
import { trialsIn } from "./support";

test("links, exports and search show nothing of a trial but what is adopted", async () => {
  const T = inTurn(delegate("G"), "A secret step.", done("A chosen result."));
  const skein = await startWorkspace({}, { chat: "Noted.", A: done("Old."), T });
  const { chat, model, engine, store } = skein;
  const { tryAgain, adopt } = trialsIn(skein);
  const indexer = new SearchIndexer(store(), nodeClock, () => {});
  onTestFinished(() => indexer.close());
  const child = await chat.start("A");
  const trial = await tryAgain(child, "T");
  await expect.poll(() => trial.texts(), PATIENCE).toContain("A secret step.");
  await model.answer("G", done("A secret answer."));
  await chat.rests();
  const helper = await trial.child("G");

  const terms = newShare.parse({ detail: "full" });
  const linkTo = async (id: string, live: boolean): Promise<Reader> => {
    const share = await engine().shares.create(OPERATOR, id, { ...terms, live });
    return { ...share, files: [], kind: "link" };
  };
  await expect(linkTo(trial.id, true)).rejects.toMatchObject(problem(409, /cannot be shared/));

  async function everythingShown() {
    const { sessions, outcomes, timelines, exports } = engine();
    const shown: unknown[] = [];
    for (const link of [await linkTo(chat.id, true), await linkTo(chat.id, false)]) {
      for (const { id } of [trial, helper])
        await expect(sessions.get(link, id)).rejects.toMatchObject({ status: 404 });
      for (const { id } of [chat, child]) shown.push(await sessions.snapshot(link, id));
      shown.push(await outcomes.results(link, chat.id), await timelines.read(link, chat.id));
    }
    const byLink = JSON.stringify(shown);
    for (const { id } of [trial, helper]) expect(byLink).not.toContain(id);
    let exported = "";
    const file = await exports.open(async () => OPERATOR, chat.id, "markdown");
    for await (const piece of file.pieces) exported += piece;
    const search = new ChatSearch(store().database, indexer, nodeClock);
    const hits = async (q: string) => (await search.hits(OPERATOR, { q, limit: 10 })).hits;
    return [byLink, exported, JSON.stringify([await hits("secret"), await hits("chosen")])];
  }

  for (const shown of await everythingShown()) expect(shown).not.toMatch(/secret|chosen|Task T/);
  await adopt(trial);
  await child.reaches({ status: "completed", activationNumber: 2 });
  await chat.rests();
  for (const shown of await everythingShown()) {
    expect(shown).toContain("chosen");
    expect(shown).not.toContain("secret");
  }
});
