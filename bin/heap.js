const YOUNG = "--max-semi-space-size";

const FLAGS = [
  // Node 24 lets the young generation grow to 128 MB, where earlier versions stop at 32 MB. A busy
  // server fills it and is no faster for it.
  `${YOUNG}=16`,
  // V8 would else go through the whole heap each time that it doubles, while it is still small.
  "--initial-old-space-size=128",
];

/**
 * Only flags can size V8's heap, so this starts Node again in the same process, unless the operator
 * has chosen a size for the young generation or a supervisor has a channel open.
 *
 * @returns {void}
 */
export function sizeHeap() {
  const { execPath, execArgv, argv, env, versions, platform } = process;
  const isChosen = [...execArgv, env.NODE_OPTIONS].some((given) => given?.includes(YOUNG));
  if (parseInt(versions.node) < 24 || platform === "win32" || isChosen || process.channel) return;
  // The types are those of Node 20.
  Reflect.get(process, "execve")(
    execPath,
    [execPath, ...FLAGS, ...execArgv, ...argv.slice(1)],
    env,
  );
}
