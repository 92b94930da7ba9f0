import type { CSSProperties, ReactNode } from "react";
import { KEYBOARD_SCROLL_PROPS } from "@/components/ui/keyboard";
import { workingTimeMs } from "@/lib/client/live/subtree";
import { useLive } from "@/lib/client/live/use-live";
import { formatCost, formatElapsed, formatTokens } from "@/lib/client/text/format";
import { fieldsOf, fieldText } from "@/lib/client/trials/differences";
import type { ComparedRun, Comparison, Trial } from "@/lib/domain/trials";
import { pluralize } from "@/lib/util/text";
import { ChangedFileList } from "./changed-files";
import { ComparedText } from "./compared-text";
import { OriginalHeading, TrialHeading } from "./headings";

/** On a phone, a row's name takes a line of its own, which leaves room for two runs. */
const ROW =
  "grid grid-cols-[repeat(var(--runs),minmax(11rem,1fr))] sm:grid-cols-[7rem_repeat(var(--runs),minmax(15rem,1fr))]";
const CELL = "min-w-0 px-3 py-2 text-start font-normal wrap-anywhere";

interface Props {
  comparison: Comparison;
  showsLabel: boolean;
  /** How many adoptions have been refused. */
  refusals: number;
  onAdopt: (trial: Trial) => void;
}

/** A child and its trials in columns. What differs from the original is marked. */
export function ComparisonTable({ comparison, showsLabel, refusals, onAdopt }: Props): ReactNode {
  const { label, original } = comparison;
  // A phone has room for one trial beside the original, and that should be the newest.
  const trials = comparison.trials.toReversed();
  const runs = [original, ...trials];
  const fields = fieldsOf(comparison);
  const textRow = (
    name: string,
    textOf: (run: ComparedRun) => string | undefined,
    showsRemoved = false,
  ): ReactNode => (
    <Row key={name} name={name}>
      {runs.map((run) => {
        const [before, text] = [textOf(original), textOf(run)];
        const isPending = text === undefined && run.result === null;
        const differs = text !== before && !isPending;
        return (
          <td key={run.id} className={`${CELL} ${differs ? "bg-accent/6" : ""}`}>
            {differs && <span className="sr-only">Differs: </span>}
            <ComparedText
              text={text}
              before={run === original ? undefined : before}
              showsRemoved={showsRemoved}
            />
          </td>
        );
      })}
    </Row>
  );
  const factRow = (name: string, draw: (run: ComparedRun) => ReactNode): ReactNode => (
    <Row name={name}>
      {runs.map((run) => (
        <td key={run.id} className={`${CELL} tabular-nums`}>
          {draw(run)}
        </td>
      ))}
    </Row>
  );

  return (
    <section aria-label={label} className="shrink-0">
      {showsLabel && <h3 className="mb-2 truncate font-semibold">{label}</h3>}
      <div {...KEYBOARD_SCROLL_PROPS} className="relative overflow-x-auto card">
        <table className="grid min-w-min" style={{ "--runs": runs.length } as CSSProperties}>
          <thead className="grid">
            <tr className={ROW}>
              <th scope="col" className="max-sm:sr-only">
                <span className="sr-only">What is compared</span>
              </th>
              <th scope="col" className={CELL}>
                <OriginalHeading run={original} />
              </th>
              {trials.map((trial) => (
                <th key={trial.id} scope="col" className={CELL}>
                  <TrialHeading trial={trial} onAdopt={() => onAdopt(trial)} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody className="grid">
            <GroupName name="Result" />
            {runs.some(({ error }) => error) &&
              factRow("Why it ended", ({ error }) => <span className="text-soft">{error}</span>)}
            {fields.map((field) => textRow(field, ({ result }) => fieldText(result, field)))}
          </tbody>
          <tbody className="grid">
            <GroupName name="How it ran" />
            {textRow("Task", ({ task }) => task, true)}
            {textRow("Model", ({ model }) => model ?? undefined)}
            {factRow("Steps", (run) => (
              <Steps run={run} />
            ))}
            {factRow("Time", (run) => (
              <Time run={run} />
            ))}
            {factRow("Cost", ({ usage }) => (
              <>
                {formatCost(usage)}{" "}
                <span className="whitespace-nowrap text-muted">{formatTokens(usage)}</span>
              </>
            ))}
            <Row name="Files">
              <td className={`${CELL} text-muted`}>Any changes are in the chat already.</td>
              {trials.map((trial) => (
                <td key={trial.id} className={CELL}>
                  <ChangedFileList trial={trial} refusals={refusals} />
                </td>
              ))}
            </Row>
          </tbody>
        </table>
      </div>
    </section>
  );
}

function GroupName({ name }: { name: string }): ReactNode {
  return (
    <tr className="grid border-t bg-panel">
      <th scope="rowgroup" className="px-3 py-1 text-start text-xs font-medium text-soft">
        <span className="sticky start-3">{name}</span>
      </th>
    </tr>
  );
}

function Row({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <tr className={`${ROW} border-t`}>
      <th
        scope="row"
        className={`${CELL} text-muted max-sm:col-span-full max-sm:pb-0 max-sm:text-xs`}
      >
        <bdi className="sticky start-3">{name}</bdi>
      </th>
      {children}
    </tr>
  );
}

function Steps({ run: { usage, toolCalls, totalToolCalls } }: { run: ComparedRun }): ReactNode {
  const more = totalToolCalls - toolCalls.length;
  return (
    <>
      {pluralize(usage.calls, "model call")}
      <ol aria-label="Tool calls" className="mt-1 flex flex-wrap gap-1 text-xs empty:hidden">
        {toolCalls.map(({ name, isError }, at) => (
          <li
            key={at}
            className={`rounded-md px-1.5 py-0.5 font-mono ${isError ? "bg-bad/10 text-bad" : "bg-wash text-soft"}`}
          >
            {name}
            {isError && " failed"}
          </li>
        ))}
        {more > 0 && <li className="py-0.5 text-muted">and {more} more</li>}
      </ol>
    </>
  );
}

function Time({ run }: { run: ComparedRun }): ReactNode {
  return useLive(({ now }) => formatElapsed(workingTimeMs(run, now)));
}
