import { Element, isTag, isText, Text, type ChildNode, type ParentNode } from "domhandler";
import { DomUtils, parseDocument } from "htmlparser2";
import { oneLine } from "./markdown";

export type { Element, ParentNode };
export const { appendChild, prependChild, removeElement, replaceElement, textContent } = DomUtils;

/** Office's own prefix for each namespace. A script that edits a document often writes `ns0`. */
const PREFIXES: [string, RegExp][] = [
  ["w", /\/wordprocessingml\/(2006\/)?main$/],
  ["p", /\/presentationml\/(2006\/)?main$/],
  ["a", /\/drawingml\/(2006\/)?main$/],
  ["c", /\/drawingml\/(2006\/)?chart$/],
  ["r", /\/officeDocument\/(2006\/)?relationships$/],
];

export function parseXml(xml: string): ParentNode {
  const root = parseDocument(xml, { xmlMode: true });
  for (const [name, address] of Object.entries(root.children.find(isTag)?.attribs ?? {})) {
    const usual = PREFIXES.find(([, namespace]) => namespace.test(address))?.[0];
    const given = /^xmlns:(.+)/.exec(name)?.[1];
    if (usual && given && given !== usual) renamePrefix(root, given, usual);
  }
  return root;
}

function renamePrefix(root: ParentNode, from: string, to: string): void {
  const renamed = (name: string): string => {
    if (name === `xmlns:${from}`) return `xmlns:${to}`;
    return name.startsWith(`${from}:`) ? to + name.slice(from.length) : name;
  };
  for (const node of DomUtils.findAll(() => true, root)) {
    node.name = renamed(node.name);
    node.attribs = Object.fromEntries(
      Object.entries(node.attribs).map(([name, value]) => [renamed(name), value]),
    );
  }
}

export function writeXml(root: ParentNode): string {
  return DomUtils.getOuterHTML(root, { xmlMode: true });
}

/** Every element beneath `root` that has one of these names, in the order of the text. */
export function all(root: ParentNode | undefined, ...names: string[]): Element[] {
  const found: Element[] = [];
  const visit = (node: ChildNode): void => {
    if (!isTag(node)) return;
    if (names.includes(node.name)) found.push(node);
    node.children.forEach(visit);
  };
  root?.children.forEach(visit);
  return found;
}

export function child(parent: ParentNode | null | undefined, name: string): Element | undefined {
  return parent?.children.filter(isTag).find((node) => node.name === name);
}

export function element(
  name: string,
  content: (Element | string)[] = [],
  attributes: Record<string, string> = {},
): Element {
  const made = new Element(name, attributes);
  for (const part of content) appendChild(made, typeof part === "string" ? new Text(part) : part);
  return made;
}

/** Puts text around all that an element holds. */
export function surround(
  parent: Element,
  [before, after]: readonly [string, string],
  nodeOf: (text: string) => ChildNode = (text) => new Text(text),
): void {
  prependChild(parent, nodeOf(before));
  appendChild(parent, nodeOf(after));
}

/** What is not read aloud: a field's code, a drawing's position, and a second form of the same text. */
const UNSPOKEN = /^(w:instrText|wp:position[HV]|wp14:.*|mc:Fallback|office:binary-data)$/;
const BREAKS = /:(p|h|tab|ptab|br|s|line-break)$/;

/** An element's words on one line. */
export function wordsOf(root: ParentNode | undefined): string {
  const visit = (node: ChildNode): string => {
    if (isText(node)) return node.data;
    if (!isTag(node) || UNSPOKEN.test(node.name)) return "";
    return node.children.map(visit).join("") + (BREAKS.test(node.name) ? " " : "");
  };
  return oneLine(root?.children.map(visit).join("") ?? "");
}
