/** The source of a pattern for a Chinese, Japanese or Korean letter or punctuation mark. */
export const CJK_PATTERN = String.raw`[\p{sc=Han}\p{sc=Hangul}\u3001-\u312F\uFE30-\uFE4F\uFF00-\uFFEF]`;

const CJK = new RegExp(CJK_PATTERN, "u");

export function hasCjk(text: string): boolean {
  return CJK.test(text);
}
