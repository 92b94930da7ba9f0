/** All that the tour says. */

export interface TourTask {
  label: string;
  task: string;
  /** From the child's start to its end. */
  durationMs: number;
  /** Said before its tool call. */
  opening: string;
  /** Said in place of the closing, until someone retries or continues the child. */
  failing?: string;
  closing: string;
  result: { finding: string; tip: string };
}

export const TASKS: TourTask[] = [
  {
    label: "How results arrive",
    task: "Explain how a child's result reaches its parent.",
    durationMs: 4_000,
    opening:
      "I am a scripted child with a conversation of my own. Children can call tools, so I will call one.",
    closing:
      "That listed my own children: I have none. I finish by calling `final_output`. Skein stores my result and a notice to my parent in one step, so neither can exist without the other.",
    result: {
      finding: "Every ending reaches the parent exactly once, as a notice.",
      tip: "Open a receipt in this chat to read exactly what the agent was told.",
    },
  },
  {
    label: "When a child fails",
    task: "Show what happens when a child fails.",
    durationMs: 6_500,
    opening:
      "I am the child that is scripted to fail. Real ones fail too: an endpoint goes down, or a model refuses. First, a tool call that works.",
    failing:
      "So far, so good, and that step is stored. Watch the other cards when I fail: they carry on, and our parent is told why I stopped. Here it comes, in three, two, one…",
    closing:
      "This time the script lets me through. I still have my task and the step that I had finished, so none of that is done twice.",
    result: {
      finding: "A failed child can be retried, and goes on from its last stored step.",
      tip: "Open the child that failed to see both attempts in one transcript.",
    },
  },
  {
    label: "Steering a child",
    task: "Explain how a person can steer or stop a child.",
    durationMs: 9_000,
    opening:
      "I am a scripted child, and my card is a link. Open it to watch this transcript live, at an address of its own. Meanwhile I will call a tool.",
    closing:
      "While I work, you can:\n\n- **write to me**, and I read it at my next step;\n- **stop me**, and my siblings carry on.\n\nOnce I have finished, a message continues me with all that I already know, and my parent hears the new result.",
    result: {
      finding: "One child can be steered, stopped or continued while its siblings work on.",
      tip: "Open a finished child and write to it.",
    },
  },
  {
    label: "Surviving a crash",
    task: "Explain what happens to children when the server crashes.",
    durationMs: 12_000,
    opening:
      "I am the slowest of four scripted children, and I hold up none of the others. I run on the server, so you can reload this page or close it while I work. First, a tool call.",
    closing:
      "Each step that I finish is stored before I take the next. If the server were killed now, it would:\n\n1. find me unfinished when it starts again;\n2. repeat only the model call that was in flight;\n3. deliver my result to my parent, once.\n\nNobody would have to ask it to.",
    result: {
      finding: "After a restart, unfinished children resume by themselves.",
      tip: "Start another tour, and reload the page or restart the server half way.",
    },
  },
];

export const RESULT_SCHEMA = {
  type: "object",
  properties: { finding: { type: "string" }, tip: { type: "string" } },
  required: ["finding", "tip"],
};

export const WELCOME = `## Welcome to Skein

I am **a script, not an AI model**: my words were written in advance. Everything around me is real, from the child agents to the database that holds their work.

I will hand four tasks to four children, who work side by side. Each gets a live card below, and **one of them will fail on purpose**. You can keep writing here while they work.`;

export const SCRIPTED_FAILURE =
  "This failure is scripted, as part of the tour. Retry this child, and it will succeed.";

export const ONLY_A_SCRIPT =
  "Your message arrived, but I am only a script and cannot understand it.";

export const STILL_WORKING = "The children carry on meanwhile, and I will sum up when they end.";

export const CONNECT_A_MODEL = "For real answers, connect a model and start a new chat.";

export const NO_CHILDREN =
  "This server's limits let me start no children, so the tour ends here. The answers to my calls say why.";
