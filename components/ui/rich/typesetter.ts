import temml from "temml";
import "temml/dist/Temml-Local.css";
import { isSlowToTypeset } from "@/lib/client/markdown/maths-limits";
import { sanitizeMarkup } from "./sanitize-markup";

/** In ems and in points: no rule or gap that a formula asks for is larger. */
const MAX_SIZE: [number, number] = [20, 300];
const MAX_MARKUP_CHARS = 100_000;

/** TeX as MathML, which the browser draws and a screen reader speaks. Null if it is not valid, or too much. */
export function typeset(tex: string, displayMode: boolean): Element | null {
  if (isSlowToTypeset(tex)) return null;
  try {
    const options = { displayMode, throwOnError: true, trust: false, maxSize: MAX_SIZE };
    const markup = temml.renderToString(tex, { ...options, wrap: "tex" });
    return markup.length > MAX_MARKUP_CHARS ? null : sanitizeMarkup(markup, "id");
  } catch {
    return null;
  }
}
