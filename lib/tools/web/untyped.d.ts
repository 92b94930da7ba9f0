declare module "@mixmark-io/domino" {
  export function createDocument(html: string, force: boolean): Document;
}

declare module "@joplin/turndown-plugin-gfm" {
  export const gfm: import("turndown").Plugin;
}
