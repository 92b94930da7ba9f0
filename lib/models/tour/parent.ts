import { textOf } from "@/lib/domain/message";
import { isJsonObject, parseJson } from "@/lib/util/json";
import type { ModelMessage } from "../model";
import {
  CONNECT_A_MODEL,
  NO_CHILDREN,
  ONLY_A_SCRIPT,
  RESULT_SCHEMA,
  STILL_WORKING,
  TASKS,
  WELCOME,
} from "./script";
import { hasCalled, inputSinceLastReply, startsWithText, type TourStep } from "./step";

/** What a notice says. */
interface ParsedNotice {
  label: string;
  outcome: string;
  finding: string;
  tip: string;
  isLast: boolean;
}

/** The parent delegates, stays silent while children work, and then sums up what they reported. */
export function nextParentStep(messages: readonly ModelMessage[]): TourStep {
  if (!hasCalled(messages, "delegate")) {
    return {
      text: WELCOME,
      calls: TASKS.map(({ task, label }) => ["delegate", { task, label, schema: RESULT_SCHEMA }]),
    };
  }
  const input = inputSinceLastReply(messages);
  const notices = messages.flatMap((message) => parseNotice(message) ?? []);
  const isOver = notices.at(-1)?.isLast ?? false;
  const hasChildren = messages.some(({ parts }) =>
    parts.some((part) => part.type === "tool-result" && !part.isError),
  );

  const paragraphs: string[] = [];
  if (input.some((message) => startsWithText(message) && !parseNotice(message))) {
    paragraphs.push(`${ONLY_A_SCRIPT} ${isOver || !hasChildren ? CONNECT_A_MODEL : STILL_WORKING}`);
  }
  if (!hasChildren) paragraphs.push(NO_CHILDREN);
  if (isOver && input.some(parseNotice)) paragraphs.push(summary(notices));
  return { text: paragraphs.join("\n\n") };
}

function parseNotice({ role, parts }: ModelMessage): ParsedNotice | undefined {
  const text = textOf(parts);
  if (role !== "user" || !text.startsWith("<agent_notice")) return undefined;
  const field = (pattern: RegExp): string => pattern.exec(text)?.[1] ?? "";
  const parsed = parseJson(field(/^Result: (.*)/m));
  const result = isJsonObject(parsed) ? parsed : {};
  const finding = result.finding ?? result.summary ?? parseJson(field(/^Reason: (.*)/m));
  return {
    label: field(/^Child: \w+ "(.*)"/m),
    outcome: field(/^Outcome: (.*)/m),
    finding: typeof finding === "string" ? finding : "",
    tip: typeof result.tip === "string" ? result.tip : "",
    isLast: field(/^Children still at work: (\d+)/m) === "0",
  };
}

const OUTCOME_WORDS = new Map([
  ["completed", "Completed"],
  ["cancelled", "Stopped"],
]);

function summary(notices: ParsedNotice[]): string {
  const latest = TASKS.flatMap(({ label }) => notices.findLast((one) => one.label === label) ?? []);
  const rows = latest.map(({ label, outcome, finding }) => {
    const cell = finding.replaceAll("|", "\\|");
    return `| ${label} | ${OUTCOME_WORDS.get(outcome) ?? "**Failed**"} | ${cell} |`;
  });
  const tips = latest.map(({ label, outcome, tip }) =>
    outcome === "completed" ? tip : `**Retry** the child “${label}”, and I will report again.`,
  );
  const isUpdate = notices.slice(0, -1).some(({ isLast }) => isLast);
  return [
    isUpdate ? "### A child has reported again" : "### Every child has reported",
    ["| Child | Outcome | Report |", "| --- | --- | --- |", ...rows].join("\n"),
    "### Things to try",
    [...tips.filter(Boolean), CONNECT_A_MODEL].map((tip) => `- ${tip}`).join("\n"),
  ].join("\n\n");
}
