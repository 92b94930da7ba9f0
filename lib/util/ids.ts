import { customAlphabet } from "nanoid";

/** Letters and digits only, so that an id is one word in an address and to a model. */
export const newId: () => string = customAlphabet(
  "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
  14,
);
