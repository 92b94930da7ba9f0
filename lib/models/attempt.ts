import type { Quirk } from "./concessions";
import type { Endpoint } from "./endpoint";
import type { Images } from "./images";
import type { ModelMessage, Profile, StreamListener } from "./model";

/** One try at a model request, in the form that every protocol adapter receives. */
export interface Attempt {
  endpoint: Endpoint;
  profile: Profile;
  /** Already ordered by `toWireOrder`. */
  messages: readonly ModelMessage[];
  images: Images;
  quirks: ReadonlySet<Quirk>;
  listener: StreamListener;
  signal: AbortSignal;
}
