const FLAG = "--max-semi-space-size";

/**
 * Node 24 lets V8's young generation grow to 128 MB, where earlier versions stop at 32 MB. A busy
 * server fills it and is no faster for it. Only a flag can set its size, so this starts Node again
 * in the same process, unless the operator has chosen a size or a supervisor has a channel open.
 *
 * @returns {void}
 */
export function limitYoungGeneration() {
  const { execPath, execArgv, argv, env, versions, platform } = process;
  const isChosen = [...execArgv, env.NODE_OPTIONS].some((given) => given?.includes(FLAG));
  if (parseInt(versions.node) < 24 || platform === "win32" || isChosen || process.channel) return;
  // The types are those of Node 20.
  Reflect.get(process, "execve")(
    execPath,
    [execPath, `${FLAG}=16`, ...execArgv, ...argv.slice(1)],
    env,
  );
}
