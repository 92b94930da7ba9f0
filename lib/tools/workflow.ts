import { needsNothing, type Tool } from "@/lib/agent/tool-calls/tool";
import { workflowCall } from "@/lib/domain/workflow-requests";
import { emptyWorkflowProgress, WORKFLOW_TOOL } from "@/lib/domain/workflows";
import { workflowOf } from "@/lib/store/workflows";
import { required } from "@/lib/util/assert";
import { defineTool } from "./define-tool";

const DESCRIPTION = `Run a script that starts child agents and combines their results. You wait for it, and what it returns is your answer: its children send you no notices. Use it for many children, or for stages that feed each other.

The script has \`args\` and these, and no network, timers or imports:
- \`agent(task, options?)\`, with the options of \`delegate\`, resolves to the child's result ({summary}, or what its \`schema\` describes), and rejects unless the child completed. \`result.rejectedResults\` counts the attempts that its schema refused: distrust a result that needed several.
- \`parallel(functions)\` runs them side by side. \`pipeline(items, ...stages)\` takes each item through the stages on its own, calling each with (previous, item, index). Both resolve to an array in order, with {failed: true, label, error} wherever a child failed.
- \`await readFile(path)\` and \`await writeFile(path, text)\`.
- \`phase(name)\` and \`log(text)\` show people the progress.

Example:
phase("Review");
return await parallel(args.files.map((file) => () => agent("Review " + file, { label: file })));`;

/** This tool does not run the script. It stores the workflow, and later reads its outcome. */
export const workflowTool: Tool = {
  ...defineTool({
    name: WORKFLOW_TOOL,
    description: DESCRIPTION,
    args: workflowCall,
    omitted: "for-children",
    repeatable: true,
    workspace: "shares",
    // Its children ask for what they need, and each call for a file is checked as it is made.
    needs: needsNothing,
    async run(_, { agent, callId }) {
      const { status, answer } = required(
        workflowOf(agent, callId),
        "the call has stored its workflow",
      );
      const { text, output, cleanupError } = required(
        answer,
        "the call runs once its workflow has ended",
      );
      const outcome = { text, isError: status !== "completed", notes: output && { output } };
      if (cleanupError === undefined) return outcome;
      return { ...outcome, text: `${text}\n\n${cleanupError}`, textWithoutError: text };
    },
  }),

  detached: {
    stageOf(agent, callId) {
      const workflow = workflowOf(agent, callId);
      if (!workflow) return "new";
      return workflow.status === "running" ? "under-way" : "over";
    },

    begin(tx, agent, callId, seq) {
      tx.putWorkflow(agent, {
        sessionId: agent.id,
        callId,
        rootId: agent.session.rootId,
        seq,
        seed: tx.newId(),
        createdAt: tx.now,
        status: "running",
        progress: emptyWorkflowProgress(),
        answer: null,
        replays: 0,
        rowsJob: null,
        rowsState: null,
      });
    },
  },
};
