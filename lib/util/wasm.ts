/** WebAssembly has run out of memory or stack, and cannot be used again. Its host must hear of it. */
export function isWasmTrap(error: unknown): boolean {
  // Node's own range errors, such as for a read past a buffer's end, have a code.
  return (
    error instanceof WebAssembly.RuntimeError || (error instanceof RangeError && !("code" in error))
  );
}
