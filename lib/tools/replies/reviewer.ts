import type { ReplyNotes, ReplyReviewer } from "@/lib/agent/reply-review";
import {
  type ChartInput,
  type CheckChart,
  checkDataSize,
  dataAddressesOf,
  parseSpec,
} from "@/lib/charts/spec";
import { quote } from "@/lib/domain/quoting";
import {
  handsOverFile,
  isKept,
  looksLikeFile,
  MAX_SHOWN_FILES,
  type KeptFile,
  type ReplyFault,
  type ShownFile,
  type Unavailability,
} from "@/lib/domain/shown-files";
import type { Agent } from "@/lib/store/tree";
import { errorLogFields } from "@/lib/util/error-log-fields";
import type { Log } from "@/lib/util/log";
import { isProblem } from "@/lib/util/problem";
import { asTitle } from "@/lib/util/text";
import type { Workspace } from "../workspace/workspace";
import type { Workspaces } from "../workspace/workspaces";
import { keepFile, type Refusal } from "./keep-file";
import { findMentions, mayNameFile } from "./mentions";

const MENDABLE: Unavailability[] = ["missing", "outside", "ambiguous"];
const MAX_FAULTS = 10;
const MAX_FAULT_CHARS = 600;
const MAX_ADDRESS_CHARS = 2_000;

/** Keeps the files that a reply names, and finds what in it cannot be shown. */
export function replyReviewer(
  workspaces: Workspaces,
  log: Log,
  checkChart: CheckChart,
): ReplyReviewer {
  const report = (error: unknown): void => log("reply.review-failed", errorLogFields(error));
  return (agent, texts, signal) => {
    const suspects = texts.filter(mayNameFile);
    if (suspects.length === 0) return undefined;
    const review = new Review(agent, workspaces.usedBy(agent), report);
    const check = (chart: ChartInput): Promise<void> => checkChart(chart, signal);
    return review
      .run(suspects, check)
      .catch(report)
      .then(() => review.notes());
  };
}

class Review {
  private readonly files = new Map<string, ShownFile>();
  private readonly faults: ReplyFault[] = [];
  private tried = 0;

  constructor(
    private readonly agent: Agent,
    private readonly workspace: Workspace,
    private readonly report: (error: unknown) => void,
  ) {}

  async run(texts: string[], check: (chart: ChartInput) => Promise<void>): Promise<void> {
    const { addresses, charts } = findMentions(texts);
    for (const [address, isFile] of addresses) await this.add(address, isFile);
    for (const [at, source] of charts.entries()) {
      try {
        const data = dataAddressesOf(parseSpec(source));
        for (const address of data) await this.add(address, true);
        const files = data.flatMap((address) => this.files.get(address) ?? []).filter(isKept);
        if (files.length === data.length) await check({ source, files: await this.read(files) });
      } catch (error) {
        if (!isProblem(error) || error.status !== 422) this.report(error);
        else this.fault(`Chart ${at + 1} cannot be drawn. ${error.message}`, true);
      }
    }
  }

  notes(): ReplyNotes {
    const { files, faults } = this;
    return {
      ...(files.size > 0 && { files: [...files.values()] }),
      ...(faults.length > 0 && { faults: faults.slice(0, MAX_FAULTS) }),
    };
  }

  private async read(files: KeptFile[]): Promise<ChartInput["files"]> {
    const read: ChartInput["files"] = new Map();
    for (const { address, digest, size } of files) {
      checkDataSize(address, size);
      read.set(address, await this.workspace.snapshots.read(digest));
    }
    return read;
  }

  private async add(address: string, isFile: boolean): Promise<void> {
    if (this.files.has(address) || address.length > MAX_ADDRESS_CHARS) return;
    if (++this.tried > MAX_SHOWN_FILES) {
      const limit = `A reply shows at most ${MAX_SHOWN_FILES} files`;
      if (this.tried === MAX_SHOWN_FILES + 1) this.fault(`${limit}, so the rest are plain text.`);
      return;
    }
    const found = await keepFile(this.agent, this.workspace, address).catch(this.asRefusal);
    if (!("why" in found)) return void this.files.set(address, found);
    const { unavailable, why } = found;
    if (unavailable !== "not-kept" && !isFile && !looksLikeFile(address)) return;
    this.files.set(address, { address, unavailable });
    const isMendable = MENDABLE.includes(unavailable) && (isFile || handsOverFile(address));
    this.fault(`${quote(address)} ${why}.`, isMendable);
  }

  private fault(text: string, isMendable = false): void {
    this.faults.push({ text: asTitle(text, MAX_FAULT_CHARS), isMendable });
  }

  private readonly asRefusal = (error: unknown): Refusal => {
    if (!isProblem(error)) this.report(error);
    const cause = isProblem(error) ? `: ${error.message.replace(/\.$/, "")}` : "";
    return { unavailable: "not-kept", why: `could not be kept${cause}` };
  };
}
