import { route } from "@/app/api/_http/handler";
import { newSavedWorkflow } from "@/lib/domain/workflow-requests";

export const GET = route(
  { summary: "List the saved workflows", answer: "savedWorkflows" },
  async ({ skein, principal }) => ({
    workflows: await skein.savedWorkflows.list(principal),
  }),
);

export const POST = route(
  { summary: "Save a workflow", body: newSavedWorkflow, status: 201, answer: "savedWorkflow" },
  ({ skein, principal, body }) => skein.savedWorkflows.save(principal, body),
);
