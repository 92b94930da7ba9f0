export const SCORE_SCHEMA = {
  type: "object",
  properties: { score: { type: "integer" } },
  required: ["score"],
};
