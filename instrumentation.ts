/** Starts the engine under `next dev`. In production, `skein serve` starts it and then Next. */
export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME === "nodejs" && process.env.NODE_ENV === "development") {
    const { hostForDevelopment } = await import("./lib/platform/node/development");
    await hostForDevelopment();
  }
}
