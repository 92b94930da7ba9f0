import type { HttpClient } from "@/lib/net/http-client";
import type { Intake } from "../../services/attachments/intake";
import { CLONE_MS } from "../../common/attachments/git-remote";
import { intakeWith } from "../../common/attachments/intake";
import { Jobs, type JobLimits } from "./jobs";
import { pictureOf } from "./picture";

const JOB_LIMITS: JobLimits = { ms: 60_000, growthBytes: 1_500_000_000 };

/** `root` is Skein's own folder. `client` is the guarded one. */
export function nodeIntake(root: string, client: HttpClient, limits = JOB_LIMITS): Intake {
  const jobs = new Jobs(root);
  return intakeWith(client, {
    run: (job, upload, remote) =>
      remote
        ? jobs.run(job, upload, { ...limits, ms: CLONE_MS }, (signal) => ({
            exchange: remote.exchangeUntil(signal),
          }))
        : jobs.run(job, upload, limits),
    pictureOf,
    whyNoPicture: "The image is damaged or has too many pixels",
  });
}
