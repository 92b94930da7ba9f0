/** Takes each chunk only when the reader is ready for it. `taken` goes first. */
export function streamFrom<Chunk>(
  chunks: AsyncIterator<Chunk, void>,
  taken: Chunk[] = [],
): ReadableStream<Chunk> {
  return new ReadableStream({
    start: (controller) => taken.forEach((chunk) => controller.enqueue(chunk)),
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    // Closes the file that the chunks come from.
    async cancel() {
      await chunks.return?.();
    },
  });
}
