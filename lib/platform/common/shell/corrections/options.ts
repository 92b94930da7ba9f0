/** Something that just-bash would get wrong without saying so. It ends the script. */
export class Unsupported extends Error {
  constructor(what: string, advice: string) {
    super(`${what} is not supported. ${advice}`);
  }
}

export type Option = [flag: string, value?: string];

export interface CommandLine {
  options: Option[];
  operands: string[];
}

/** Separates `-rn1` into `-r` and `-n 1`. With `endsAtOperand`, all that follows one is an operand. */
export function parseOptions(
  args: string[],
  takeValue: string[],
  endsAtOperand = false,
): CommandLine {
  const options: Option[] = [];
  const operands: string[] = [];
  const rest = [...args];
  for (let arg; (arg = rest.shift()) !== undefined;) {
    if (arg === "--") break;
    if (!/^-./.test(arg)) {
      operands.push(arg);
      if (endsAtOperand) break;
      continue;
    }
    const [, flag = arg, joined] =
      /^(--[^=]+)=(.*)$/s.exec(arg) ?? /^(-[a-z])(.+)$/is.exec(arg) ?? [];
    if (takeValue.includes(flag)) options.push([flag, joined ?? rest.shift() ?? ""]);
    else if (joined === undefined || flag.startsWith("--")) options.push([arg]);
    else {
      options.push([flag]);
      rest.unshift(`-${joined}`);
    }
  }
  return { options, operands: [...operands, ...rest] };
}

export function joinOptions(options: Option[]): string[] {
  return options.flatMap(([flag, value]) => {
    if (value === undefined) return flag;
    return flag.startsWith("--") ? `${flag}=${value}` : [flag, value];
  });
}

export function hasOption(options: Option[], ...flags: string[]): boolean {
  return options.some(([flag]) => flags.includes(flag));
}

export function valuesOf(options: Option[], ...flags: string[]): string[] {
  return options.flatMap(([flag, value]) => (flags.includes(flag) ? (value ?? []) : []));
}
