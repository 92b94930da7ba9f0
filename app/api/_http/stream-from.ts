/** Takes each chunk only when the reader is ready for it. */
export function streamFrom<Chunk>(chunks: AsyncIterator<Chunk, void>): ReadableStream<Chunk> {
  return new ReadableStream({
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
