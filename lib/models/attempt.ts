import type { CacheHints } from "./cache/hints";
import type { ModelEndpoint } from "./endpoint";
import type { LoadedImages } from "./images";
import type { ModelMessage, RequestProfile, ModelStreamListener } from "./model";
import type { Quirk } from "./quirks";

/** One try at a model request, in the form that every protocol adapter receives. */
export interface ProtocolRequest {
  endpoint: ModelEndpoint;
  profile: RequestProfile;
  /** Already ordered by `toWireOrder`. */
  messages: readonly ModelMessage[];
  images: LoadedImages;
  quirks: ReadonlySet<Quirk>;
  cache?: CacheHints;
  listener: ModelStreamListener;
  signal: AbortSignal;
}
