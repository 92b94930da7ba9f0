const MAX_TEX_CHARS = 5_000;
/** A macro can repeat its argument, so that a line of TeX becomes gigabytes. */
const DEFINES_MACRO = /\\(?:[egx]?def|(?:future)?let|(?:new|renew|provide)command)(?![a-zA-Z])/;
/** These draw their argument two or three times, which multiplies when they are nested. */
const REPEATS = /\\(?:cancelto|(?:math)?llap|equilibrium(?:Left|Right))/g;
const MAX_REPEATS = 4;
/** `alignat` makes as many columns as it is told to, so every environment must be plainly named. */
const ODD_ENVIRONMENT =
  /\\begin(?![a-zA-Z]|\s*\{(?:align(?:ed)?at\*?\}\s*\{\d\d?|(?!align(?:ed)?at)[a-zA-Z*]+)\})/;

/** Whether typesetting this formula could freeze the page. */
export function isSlowToTypeset(tex: string): boolean {
  if (tex.length > MAX_TEX_CHARS || DEFINES_MACRO.test(tex) || ODD_ENVIRONMENT.test(tex))
    return true;
  return (tex.match(REPEATS)?.length ?? 0) > MAX_REPEATS;
}
