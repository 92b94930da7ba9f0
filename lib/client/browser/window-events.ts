/** A `subscribe` for `useSyncExternalStore` that listens for these window events. */
export function onWindowEvents(...types: string[]): (listener: () => void) => () => void {
  return (listener) => {
    const listening = new AbortController();
    for (const type of types) addEventListener(type, listener, listening);
    return () => listening.abort();
  };
}
