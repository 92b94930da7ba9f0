import { expect, test } from "vitest";
import { humanizeValidationError } from "@/lib/client/api/validation-error";
import { connectionInput } from "@/lib/domain/models";
import { newMessage, parseInput } from "@/lib/domain/requests";
import { errorMessage } from "@/lib/util/problem";

function shownFor(...[schema, input]: Parameters<typeof parseInput>) {
  try {
    return parseInput(schema, input);
  } catch (error) {
    return humanizeValidationError(errorMessage(error));
  }
}

test("a person reads a sentence for each field that is wrong", () => {
  expect(shownFor(newMessage, { text: "x".repeat(250_001) })).toBe(
    "The text must be at most 250,000 characters.",
  );
  expect(shownFor(connectionInput, { baseUrl: "https://a:b@example.com", model: " " })).toBe(
    "The address must not hold a user name or password. The model must not be empty.",
  );
  expect(shownFor(newMessage, { attachments: Array(101).fill("a") })).toBe(
    "The attachments must be at most 100; more files can go in a folder.",
  );
  expect(humanizeValidationError("apiKey: Brave needs a key")).toBe(
    "Check the API key: Brave needs a key.",
  );
});

test("a refusal that is already a sentence stays as it is", () => {
  const detail = "The model answered: no; reason: unknown";
  expect(humanizeValidationError(detail)).toBe(detail);
});
