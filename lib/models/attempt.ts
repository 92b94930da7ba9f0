import type { Quirk } from "./concessions";
import type { Endpoint } from "./endpoint";
import type { Images } from "./images";
import type { ModelMessage, Profile, StreamListener } from "./model";

/** One request, as each protocol is given it. */
export interface Attempt {
  endpoint: Endpoint;
  profile: Profile;
  /** In the order of `inWireOrder`. */
  messages: readonly ModelMessage[];
  images: Images;
  quirks: ReadonlySet<Quirk>;
  listener: StreamListener;
  signal: AbortSignal;
}
