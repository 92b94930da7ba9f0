import ipaddr from "ipaddr.js";
import { Problem } from "@/lib/util/problem";

type Address = ipaddr.IPv4 | ipaddr.IPv6;
type Range = [Address, number];

/** Names that no public resolver serves: these endings, and any name of one label. */
const LOCAL_NAME = /(^|\.)(localhost|localdomain|local|internal|lan|home\.arpa)$|^[^.]*$/;
const HOST_NAME = /^([a-z\d_-]+\.)*[a-z][a-z\d_-]*$/;
/** All public IPv6 addresses lie here. The library calls unassigned space "unicast" too. */
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

/** `URL` has already turned decimal, octal and hexadecimal spellings into the usual one. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$|\.+$/g, "");
}

export function isIpLiteral(host: string): boolean {
  return ipaddr.isValid(host);
}

/** For a name, this is only what its spelling says. */
export function isPublicHost(host: string): boolean {
  if (!isIpLiteral(host)) return !LOCAL_NAME.test(host);
  const address = ipaddr.process(host);
  return (
    address.range() === "unicast" && (address.kind() === "ipv4" || isInRange(address, GLOBAL_IPV6))
  );
}

/** Whether the operator may list this as an exception: a host name, an address or a range. */
export function isValidException(entry: string): boolean {
  return HOST_NAME.test(entry) || rangeOf(entry) !== undefined;
}

/** Where a request whose address came from a model or a member may go. */
export class AddressPolicy {
  private readonly ranges: Range[];

  /** Each exception passes `isException`. */
  constructor(private readonly exceptions: readonly string[] = []) {
    this.ranges = exceptions.map(rangeOf).filter((range) => range !== undefined);
  }

  /** All that can be checked without a lookup. Throws a Problem. */
  checkUrl(url: URL): void {
    if (url.protocol !== "http:" && url.protocol !== "https:") {
      throw new Problem(400, "Only http and https addresses can be fetched.");
    }
    if (url.username || url.password) {
      throw new Problem(400, "An address must not hold a user name or password.");
    }
    const host = hostOf(url);
    if (isIpLiteral(host)) return this.checkAddress(host, host);
    // Only a lookup can tell whether a local name lies in an allowed range.
    if (isPublicHost(host) || this.exceptions.includes(host) || this.ranges.length > 0) return;
    throw notPublic(host);
  }

  /**
   * For each address that the host resolved to, or for its name where there is no lookup to see.
   * Throws a Problem, which keeps the address quiet.
   */
  checkAddress(host: string, address: string): void {
    if (isPublicHost(address) || this.exceptions.includes(host)) return;
    const isIn = (range: Range): boolean => isInRange(ipaddr.process(address), range);
    if (!isIpLiteral(address) || !this.ranges.some(isIn)) throw notPublic(host);
  }
}

function rangeOf(entry: string): Range | undefined {
  const [first = "", bits] = entry.split("/");
  if (!ipaddr.IPv4.isValidFourPartDecimal(first) && !ipaddr.IPv6.isValid(first)) return undefined;
  const range = bits === undefined ? `${first}/${first.includes(":") ? 128 : 32}` : entry;
  return ipaddr.isValidCIDR(range) ? ipaddr.parseCIDR(range) : undefined;
}

function isInRange(address: Address, range: Range): boolean {
  return address.kind() === range[0].kind() && address.match(range);
}

function notPublic(host: string): Problem {
  return new Problem(
    403,
    `${host} is not a public address, so it was not contacted. The server's operator can allow it with SKEIN_ALLOW_PRIVATE.`,
  );
}
