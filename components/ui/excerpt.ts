import { createContext } from "react";

/** The Markdown inside is only a text's opening, with no room for a chart or a table's download. */
export const IsExcerpt = createContext(false);
