/** What React names a part of a page that it sent late. Its place has `B` or `P` for the `S`. */
const LATE_PART = /^(.*)S(:[\da-f]+)$/;
const HIDING_STYLE = /(^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden)/i;
const COMMENT_NODE = 8;
/** A menu has no more than this outside its links. */
const MAX_LABEL_CHARS = 60;
/** Older pages tell their menus only by a class or an id. */
const MENU_NAME = /(^|[\s_-])(nav(bar|igation)?|menu|footer|share|sharing|social)($|[\s_-])/i;
const MIN_MENU_LINKS = 3;

export function selectAll(root: ParentNode, selector: string): Element[] {
  return Array.from(root.querySelectorAll(selector));
}

/** Leaves what a person would see in a browser, at once or after opening a tab or a fold. */
export function keepVisible(document: Document): void {
  placeLateParts(document);
  for (const shadow of selectAll(document, "template[shadowrootmode]")) {
    shadow.outerHTML = shadow.innerHTML;
  }
  const folds = new Set(
    selectAll(document, "[aria-controls]").flatMap(
      (control) => control.getAttribute("aria-controls")?.split(/\s+/) ?? [],
    ),
  );
  for (const element of selectAll(document.body, "[hidden],[style]")) {
    const hidden = element.getAttribute("hidden");
    const isHidden = hidden !== null || HIDING_STYLE.test(element.getAttribute("style") ?? "");
    const opens =
      hidden === "until-found" || folds.has(element.id) || element.matches("[role=tabpanel]");
    if (isHidden && !opens) element.remove();
  }
  for (const unseen of selectAll(document, "script,style,template")) unseen.remove();
}

/** Removes the site's menus, unless the page is little else. Returns whether there were any. */
export function removeMenus({ body }: Document): boolean {
  const landmarks = "nav,header,footer,[role=navigation],[role=banner],[role=contentinfo]";
  const named = selectAll(body, "div,ul").filter(
    (element) =>
      MENU_NAME.test(`${element.id} ${element.className}`) &&
      selectAll(element, "a").length >= MIN_MENU_LINKS,
  );
  const menus = [...new Set([...selectAll(body, landmarks), ...named])].filter(isMenu);
  const outermost = menus.filter(
    (menu) => !menus.some((one) => one !== menu && one.contains(menu)),
  );
  const menuChars = outermost.reduce((sum, menu) => sum + wordsOf(menu).length, 0);
  if (menuChars === 0 || wordsOf(body).length - menuChars <= MAX_LABEL_CHARS) return false;
  for (const menu of outermost) menu.remove();
  return true;
}

/** An address, a date or opening hours make a header or a footer more than a menu. */
function isMenu(element: Element): boolean {
  if (element.closest("main,article,[role=main]")) return false;
  if (element.querySelector("h1,main,article,a[href^='mailto:'],a[href^='tel:']")) return false;
  const copy = element.cloneNode(true) as Element;
  for (const control of selectAll(copy, "a,button,select,svg")) control.remove();
  const labels = wordsOf(copy);
  return labels.length <= MAX_LABEL_CHARS && !/[\d@]/.test(labels);
}

function wordsOf(element: Element): string {
  return element.textContent.replace(/\s+/g, " ").trim();
}

/** Does what the scripts of a streamed page would: each late part replaces its "Loading…". */
function placeLateParts(document: Document): void {
  const byId = new Map(selectAll(document, "[id]").map((element) => [element.id, element]));
  for (const [id, part] of byId) {
    if (!LATE_PART.test(id) || !part.closest("[hidden]")) continue;
    const boundary = byId.get(id.replace(LATE_PART, "$1B$2"));
    if (boundary) removeFallback(boundary);
    const place = boundary ?? byId.get(id.replace(LATE_PART, "$1P$2"));
    if (place) place.replaceWith(...Array.from(part.childNodes));
    else part.closest("[hidden]")?.removeAttribute("hidden");
  }
}

/** A fallback ends at the comment `/$`, and may hold others. */
function removeFallback(boundary: Element): void {
  const fallback: ChildNode[] = [];
  let depth = 1;
  for (let node = boundary.nextSibling; node; node = node.nextSibling) {
    const mark = node.nodeType === COMMENT_NODE ? node.nodeValue : null;
    if (mark?.startsWith("$")) depth++;
    if (mark === "/$" && --depth === 0) return fallback.forEach((one) => one.remove());
    fallback.push(node);
  }
}
