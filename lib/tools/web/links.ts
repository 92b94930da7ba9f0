import { selectAll } from "./visible";

/** The addresses of the buttons that pass a page on to a social network or by mail. */
const SHARING =
  /^mailto:\?|\/(sharer?(\.php)?|shareArticle|intent\/tweet|pin\/create\/\w+)\/?\?.*https?(:|%3A)/i;
/** An advertisement's address is mostly tracking. */
const MAX_UNENDORSED_CHARS = 200;

/** Drops what cannot be fetched, such as scripts and images written out in their address. */
export function resolveLinks(document: Document, url: string): void {
  const declared = document.querySelector("base[href]")?.getAttribute("href") ?? "";
  const base = URL.parse(declared, url) ?? url;
  for (const element of selectAll(document, "a[href],img[src],iframe[src],frame[src]")) {
    const attribute = element.localName === "a" ? "href" : "src";
    const link = URL.parse(element.getAttribute(attribute) ?? "", base.toString());
    if (link && /^(https?|mailto):$/.test(link.protocol))
      element.setAttribute(attribute, link.href);
    else element.removeAttribute(attribute);
  }
}

/** Addresses are much of a page's length, so those that lead a reader nowhere new are dropped. */
export function trimLinks(document: Document, url: string): void {
  const withoutHash = (address: string): string => address.replace(/#.*/, "");
  const addressOf = (link: Element): string => link.getAttribute("href") ?? "";
  const hasWords = (link: Element): boolean => link.textContent.trim() !== "";
  const links = selectAll(document, "a[href]");
  const named = new Set(links.filter(hasWords).map(addressOf));
  for (const link of links) {
    const address = addressOf(link);
    const isAdvertisement =
      address.length > MAX_UNENDORSED_CHARS && link.matches("[rel~=nofollow],[rel~=sponsored]");
    const isHere = withoutHash(address) === withoutHash(url);
    // Such a picture is a thumbnail of the page that the words lead to.
    if (named.has(address) && !isHere) {
      for (const image of selectAll(link, "img")) image.removeAttribute("src");
    }
    const isRepeated = !hasWords(link) && named.has(address);
    if (isHere || isRepeated || isAdvertisement || SHARING.test(address)) {
      link.removeAttribute("href");
    } else if (!hasWords(link) && !link.querySelector("img")) {
      link.appendChild(
        document.createTextNode(
          link.getAttribute("aria-label") ?? link.getAttribute("title") ?? "",
        ),
      );
    }
  }
  for (const pixel of selectAll(document, "img[width='1'][height='1']"))
    pixel.removeAttribute("src");
  for (const item of selectAll(document, "ul > li")) {
    if (!hasWords(item) && !item.querySelector("a[href],img,input,iframe,svg")) item.remove();
  }
}
