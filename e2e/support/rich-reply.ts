export const CODE =
  'def total(rows):\n    # Sum them\n    return sum(row["cost"] * 1.2 for row in rows)';

/** A reply with each thing that Markdown can draw. */
export const RICH_REPLY = [
  "## Costs",
  "Plans cost $5 and $10, and the mean is $\\bar{x} = \\frac{1}{n}\\sum_i x_i$. See [the list](https://example.com).",
  "$$\n\\sigma = \\sqrt{\\frac{1}{n}\\sum_{i=1}^{n} \\left(x_i - \\bar{x}\\right)^2}\n$$",
  "| Plan | Cost |\n| - | -: |\n| Small | $5 |",
  `\`\`\`python\n${CODE}\n\`\`\``,
  "```mermaid\nflowchart LR\n  A[Ask] -->|delegate| B(Survey) --> C{Agree?}\n```",
].join("\n\n");
