import temml from "temml";
import "temml/dist/Temml-Local.css";
import { inert } from "./inert";

/** In ems and in points: no rule or gap that a formula asks for is larger. */
const MAX_SIZE: [number, number] = [20, 300];

/** TeX as MathML, which the browser draws and a screen reader speaks. Null if it is not valid. */
export function typeset(tex: string, displayMode: boolean): Element | null {
  try {
    const options = { displayMode, throwOnError: true, trust: false, maxSize: MAX_SIZE };
    return inert(temml.renderToString(tex, { ...options, wrap: "tex" }), "id");
  } catch {
    return null;
  }
}
