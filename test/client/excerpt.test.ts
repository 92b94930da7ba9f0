import { expect, test } from "vitest";
import { withExcerptPage, type ExcerptPage } from "@/lib/client/live/excerpt";
import type { Message } from "@/lib/domain/message";

const stretch = (from: number, to: number) => ({
  messages: Array.from({ length: to - from + 1 }, (_, at) => ({ seq: from + at }) as Message),
  next: from > 1 ? String(from) : null,
});
const excerpt = (from: number, to: number) => ({ ...stretch(from, to), throughSeq: to });
const page = (after: number | null, from: number, to: number): ExcerptPage => ({
  type: "excerpt",
  after,
  ...excerpt(from, to),
});
const NEWEST = stretch(50, 60);

test("an excerpt grows by what it lacks of an overlapping page", () => {
  const state = { ...NEWEST, excerpt: excerpt(5, 10) };
  expect(withExcerptPage(state, page(10, 8, 20))).toEqual({ excerpt: excerpt(5, 20) });
});

test.each([49, 55, 70])("an excerpt that reaches %i joins the newest messages", (to) => {
  const state = { ...NEWEST, excerpt: excerpt(5, 40) };
  expect(withExcerptPage(state, page(40, 41, to))).toEqual({ ...stretch(5, 60), excerpt: null });
});

test("a page for an excerpt that the reader has left changes nothing", () => {
  expect(withExcerptPage({ ...NEWEST, excerpt: null }, page(10, 11, 20))).toEqual({
    excerpt: null,
  });
});
