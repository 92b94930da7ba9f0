import { json } from "@/app/api/_http/contract";
import { route } from "@/app/api/_http/handler";
import { newSavedWorkflow } from "@/lib/domain/workflow-requests";
import type { SavedWorkflow } from "@/lib/domain/workflows";

export const GET = route(
  { summary: "List the saved workflows", answer: json<{ workflows: SavedWorkflow[] }>() },
  async ({ skein, principal }) => ({
    workflows: await skein.savedWorkflows.list(principal),
  }),
);

export const POST = route(
  {
    summary: "Save a workflow",
    body: newSavedWorkflow,
    status: 201,
    answer: json<SavedWorkflow>(),
  },
  ({ skein, principal, body }) => skein.savedWorkflows.save(principal, body),
);
