import createPurifier from "dompurify";

/** Whatever could load something: a `url()` outside the drawing, or an escape that hides one. */
const MAY_LOAD = /url\((?!#)|image-set|\\/i;

const purifier = createPurifier();
purifier.addHook("uponSanitizeAttribute", (_element, attribute) => {
  if (MAY_LOAD.test(attribute.attrValue)) attribute.keepAttr = false;
});

/**
 * A library's SVG or MathML, with nothing left that runs, loads or leads anywhere. The libraries
 * promise as much, but a model wrote their input, so the page does not rest on that.
 */
export function sanitizeMarkup(markup: string, withoutAttribute: "id" | "class"): Element {
  const fragment = purifier.sanitize(markup, {
    USE_PROFILES: { svg: true, svgFilters: true, mathMl: true },
    FORBID_TAGS: ["a", "style", "image", "feImage", "mglyph"],
    FORBID_ATTR: ["href", "xlink:href", "src", withoutAttribute],
    RETURN_DOM_FRAGMENT: true,
  });
  return fragment!.firstElementChild!;
}
