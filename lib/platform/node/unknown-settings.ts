import leven from "leven";
import type { Environment } from "@/lib/models/environment";

const MAX_TYPOS = 2;

/**
 * A sentence for each variable that looks like a setting and is none. It cannot be an error, since
 * Kubernetes gives a service named skein variables such as SKEIN_SERVICE_HOST.
 */
export function unknownSettingWarnings(environment: Environment, known: string[]): string[] {
  return Object.keys(environment)
    .filter((name) => /^SKEIN_/i.test(name) && !known.includes(name))
    .map((name) => {
      const distance = (other: string): number => leven(stemOf(name), stemOf(other));
      const [nearest] = known
        .filter((other) => distance(other) <= MAX_TYPOS)
        .toSorted((one, other) => distance(one) - distance(other));
      const hint = nearest ? ` Did you mean ${nearest}?` : "";
      return `${name} is not a setting, and is ignored.${hint}`;
    });
}

function stemOf(name: string): string {
  return name.toUpperCase().replace(/^SKEIN_/, "");
}
