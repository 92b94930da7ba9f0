import { expect, test } from "vitest";
import { describeOddReason } from "@/lib/client/inspector/odd-reasons";
import { MAX_ODD_ONES } from "@/lib/domain/odd-ones";
import { OPERATOR } from "@/lib/domain/principal";
import { NO_USAGE } from "@/lib/domain/usage";
import { rankOddOnes } from "@/lib/services/odd-ones/rank";
import { call, expectEdgeLimits, inTurn, startSkein } from "../engine/harness";
import { linkTo } from "../engine/harness/team";

function child({ id = "usual", ms = 4_000, cost = 0.02, status = "completed", ...rest }: any = {}) {
  const usage = { ...NO_USAGE, knownCost: cost, ...rest.usage };
  return { card: { id, status, usage, workedMs: ms, rejectedResults: 0 }, result: rest.result };
}
const many = (length: number, make: (at: number) => object = () => ({})) =>
  Array.from({ length }, (_, at) => child(make(at)));
const said = (...groups) =>
  rankOddOnes(groups).oddOnes.map(({ childId, reasons }) =>
    [childId, ...reasons.map(describeOddReason)].join(" "),
  );

test("the dearest and slowest are named with their figures, and do not hide each other", () => {
  const odd = [
    child({ id: "Slow", ms: 20_000 }),
    child({ id: "Both", ms: 400_000, cost: 0.5, status: "failed" }),
    child({ id: "Dear", cost: 4 }),
  ];
  expect(said([...many(6), ...odd])).toEqual([
    "Both Worked for 6m 40s, 100 times its siblings' usual 4.0s. Cost $0.50, 25 times its siblings' usual $0.02.",
    "Dear Cost $4.00, 200 times its siblings' usual $0.02.",
    "Slow Worked for 20.0s, 5 times its siblings' usual 4.0s.",
  ]);
});

test("tokens are compared where a price is unknown", () => {
  const using = (inputTokens: number) => ({ usage: { inputTokens, unpricedCalls: 1 } });
  expect(said([...many(5, () => using(900)), child({ id: "Dear", ...using(9_000) })])).toEqual([
    "Dear Used 9,000 tokens, 10 times its siblings' usual 900.",
  ]);
});

test.each([
  ["all are alike", many(100)],
  ["they are too few", [...many(3), child({ ms: 900_000 })]],
  ["the difference is small", [...many(9, () => ({ ms: 20 })), child({ ms: 900 })]],
  ["they vary widely anyway", many(10_000, (at) => ({ ms: 1_000 * 50 ** (at / 10_000) }))],
  ["the others failed at once", [...many(9, () => ({ ms: 5, status: "failed" })), child()]],
  ["a field is often empty", many(10, (at) => ({ result: { note: at < 3 ? "" : "A note" } }))],
  ["zero and false are answers", many(10, (at) => ({ result: { count: at, isOn: at > 0 } }))],
])("it is quiet when %s", (_why, peers) => expect(said(peers)).toEqual([]));

test("a blank, null, missing or empty value is an empty field, and only the first are listed", () => {
  const whole = { a: "x", b: 1, c: [1], constructor: "y" };
  const hollow = child({ id: "Hollow", result: { a: " ", b: null, c: [] } });
  expect(said([...many(4, () => ({ result: whole })), hollow])).toEqual([
    "Hollow Left “a”, “b”, “c”, and 1 more field empty, which all 4 siblings filled.",
  ]);
  const { oddOnes, total } = rankOddOnes([
    many(10_000, (at) => ({ result: at % 10 ? whole : {} })),
  ]);
  expect([oddOnes.length, total]).toEqual([MAX_ODD_ONES, 1_000]);
});

test("a run's refused results, failed tools and empty fields are found, and a link's only from what it shows", async () => {
  const answer = (email: unknown) => call("final_output", { email });
  const [fails, works] = [call("agent_result", { id: "none" }), call("list_agents", {})];
  const skein = await startSkein({
    chat: "Noted.",
    Empty: answer(""),
    Refused: inTurn(answer(3), answer("a@b")),
    Guessed: inTurn(fails, fails, works, answer("a@b")),
    Recovered: inTurn(call("list_agents", "not an object"), works, answer("a@b")),
    Other: call("final_output", { summary: "It was asked for no email." }),
    "*": answer("a@b"),
  });
  const schema = { type: "object", properties: { email: { type: "string" } } };
  for (const label of ["Empty", "Refused", "Guessed", "Recovered", "Usual"]) {
    await skein.chat.start(label, { schema });
  }
  await skein.chat.start("Other");
  await skein.chat.rests();
  const labels = new Map((await skein.chat.children()).map(({ id, label }) => [id, label]));
  const foundBy = async (reader) =>
    (await skein.engine().oddOnes.find(reader, skein.chat.id)).oddOnes.flatMap(
      ({ childId, reasons }) =>
        reasons
          .filter(({ kind }) => !["time", "tokens"].includes(kind))
          .map((reason) => `${labels.get(childId)}: ${describeOddReason(reason)}`),
    );
  const all = [
    "Empty: Left “email” empty, which all 4 siblings filled.",
    "Guessed: Answered although all 2 calls of agent_result failed.",
    "Refused: Its schema refused 1 result.",
  ];
  expect((await foundBy(OPERATOR)).toSorted()).toEqual(all);
  expect((await foundBy(await linkTo(skein, { live: false }))).toSorted()).toEqual(all);
  const cardsOnly = await linkTo(skein, { childTranscripts: false });
  expect((await foundBy(cardsOnly)).toSorted()).toEqual([all[0], all[2]]);
  expectEdgeLimits(skein);
});
