/** On a child's page, this opens the comparison with its trials. */
export const TRIALS_HASH = "#trials";
