import { foldText } from "@/lib/util/fold-text";
import { getOrCreate } from "@/lib/util/maps";

/**
 * Creates tests of whether an item's text has every word of a query. The same thousand items are
 * searched again at each change of the tree, so each text is normalised only once.
 */
export function createTextMatcher<Item extends object>(
  textOf: (item: Item) => string,
): (query: string) => (item: Item) => boolean {
  const texts = new WeakMap<Item, string>();
  const folded = (item: Item): string => getOrCreate(texts, item, () => foldText(textOf(item)));
  return (query) => {
    const words = foldText(query).split(/\s+/).filter(Boolean);
    return (item) => words.every((word) => folded(item).includes(word));
  };
}
