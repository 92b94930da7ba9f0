/** A creating request that is sent again under the same key gets the first answer. */
export const IDEMPOTENCY_KEY_HEADER = "idempotency-key";

/** The id of the person that a page was drawn for. Any other's cookie is refused. */
export const PERSON_HEADER = "skein-person";

/** The caller's time zone, which agents are told with what the request asks of them. */
export const TIME_ZONE_HEADER = "skein-time-zone";
