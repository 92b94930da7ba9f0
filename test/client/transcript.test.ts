import { expect, test } from "vitest";
import { transcriptRows } from "@/lib/client/chat/transcript-rows";
import type { Message, Part } from "@/lib/domain/message";
import type { Card } from "@/lib/domain/session";
import { card, message } from "./samples";

const call = (id: string, name: string): Part => ({ type: "tool-call", id, name, arguments: "{}" });
const answer = (callId: string, isError = false): Part => ({
  type: "tool-result",
  callId,
  name: "",
  text: "",
  isError,
});
const outline = (messages: Message[], cards: Card[], options = {}) =>
  transcriptRows(messages, cards, { hasOlder: false, isChild: true, ...options }).map(
    ({ kind, key }) => `${kind} ${key}`,
  );

test("a card takes the place of its call, and a refused call stays a call", () => {
  const messages = [
    message(1, [{ type: "text", text: "On it" }, call("c1", "delegate"), call("c2", "delegate")]),
    message(2, [answer("c1"), answer("c2", true)]),
  ];
  expect(outline(messages, [card("a", { callId: "c1", afterSeq: 1 })])).toEqual([
    "reply m1",
    "card a",
    "call c2",
  ]);
});

test("the children of one reply are one group, even around a refused call", () => {
  const reply = message(
    1,
    ["c1", "c2", "c3"].map((id) => call(id, "delegate")),
  );
  const cards = [card("a", { callId: "c1" }), card("b", { callId: "c3" })];
  expect(transcriptRows([reply], cards, { hasOlder: false, isChild: false })).toMatchObject([
    { kind: "group", childIds: ["a", "b"] },
    { kind: "call", key: "c2" },
  ]);
});

test("a child that no call started follows the message that was last at the time", () => {
  const cards = [card("first"), card("middle", { afterSeq: 1 }), card("last", { afterSeq: 2 })];
  expect(outline([message(1), message(2)], cards)).toEqual([
    "card first",
    "reply m1",
    "card middle",
    "reply m2",
    "card last",
  ]);
});

test("cards from before the loaded messages wait for their page", () => {
  const cards = [card("called", { callId: "c1", afterSeq: 2 }), card("early", { afterSeq: 3 })];
  expect(outline([message(9)], cards, { hasOlder: true })).toEqual(["reply m9"]);
});

test("an empty reply makes no bubble, but a cut one leaves its note", () => {
  const blank: Part[] = [{ type: "text", text: " \n" }];
  const messages = [
    message(1, []),
    message(2, blank),
    message(3, blank, { notes: { cut: "stopped" } }),
  ];
  expect(outline(messages, [])).toEqual(["cut m3:cut"]);
});

test("only a child's accepted final_output is a result", () => {
  const messages = [
    message(1, [call("refused", "final_output")]),
    message(2, [answer("refused", true)]),
    message(3, [call("accepted", "final_output")]),
    message(4, [answer("accepted")]),
    message(5, [call("unanswered", "final_output")]),
  ];
  expect(outline(messages, [])).toEqual(["call refused", "result accepted", "call unanswered"]);
  expect(outline(messages, [], { isChild: false })).toContain("call accepted");
});

test("a notice is a receipt, not a bubble", () => {
  const notes = { delivered: { childId: "a", activationId: "a-1" } };
  const messages = [
    message(1, undefined, { role: "user" }),
    message(2, undefined, { role: "user", notes }),
  ];
  expect(outline(messages, [])).toEqual(["input in:m1", "notice in:m2"]);
});
