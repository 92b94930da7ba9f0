import type { ModelMessage, RequestProfile } from "./model";
import { hasImage } from "./wire-history";

/** Caches the encoding of each message or profile, so that a step encodes only new messages. */
export class EncodingCache<Wire> {
  private readonly known = new WeakMap<object, { dialect: string; wire: Wire }>();

  /** `dialect` is part of the cache key, and must cover everything else that `convert` reads. */
  getOrConvert(source: ModelMessage | RequestProfile, dialect: string, convert: () => Wire): Wire {
    const known = this.known.get(source);
    if (known?.dialect === dialect) return known.wire;
    const wire = convert();
    // An image is large, and can drop out of later requests.
    if (!("parts" in source && hasImage(source))) this.known.set(source, { dialect, wire });
    return wire;
  }
}
