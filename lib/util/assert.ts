/** States what must hold. A failure is a bug in Skein, never bad input, which is a `Problem`. */
export function assert(condition: unknown, expectation: string): asserts condition {
  if (!condition) throw new Error(`Assertion failed: ${expectation}`);
}

/** Returns a value that must be present. `reason` says why it is, for readers and for the error. */
export function required<Value>(value: Value | null | undefined, reason: string): Value {
  assert(value !== null && value !== undefined, reason);
  return value;
}
