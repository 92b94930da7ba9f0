import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** The most frequent words first. */
const ENGLISH = `the to and a of is in that it for we you this on with be I not are as have can
  will but if or from at should was all there one so what when they which would more about now
  then also been need new test change release customer report review team data user issue before
  after because first next time plan update meeting budget question service error version request
  result price contract design support important different information interesting understand
  production database migration performance configuration documentation implementation deadline
  invoice quarter forecast estimate deploy rollback incident latency security permission account
  schedule proposal feedback research summary decision priority already something between through
  another probably following without against during station starting testing reading thinking`.split(
  /\s+/,
);
const RUSSIAN = `и в не на что это по для как мы нужно можно если уже после отчёт задача проект
  встреча клиент договор проверить сделать сегодня завтра вопрос ошибка данные версия`.split(/\s+/);
const CHINESE =
  `的 我们 是 在 了 这个 需要 可以 问题 项目 客户 数据 会议 预算 报告 测试 发布 计划 已经 如果
  因为 所以 明天 今天 检查 修改 用户 服务 结果 合同 价格 设计 时间 团队 完成 讨论`.split(/\s+/);
const JAPANESE =
  `の は を に です ます が で して この 確認 お願い 会議 資料 対応 予定 テスト データ
  リリース ユーザー 問題 明日 変更 ありがとう ください 見積もり`.split(/\s+/);

const VOCABULARY_SIZE = 50_000;
const EMOJI = ["👍", "🚀", "✅", "🎉", "⚠️"];

/** Seeded, so that every machine stores the same text. */
const generator = xoroshiro128plus(1);

export function below(limit: number): number {
  return uniformInt(generator, 0, limit - 1);
}

export function pick<Item>(items: readonly Item[]): Item {
  return items[below(items.length)]!;
}

/** From 1 up to `limit`, each number as likely as its inverse: Zipf's law. */
function skewed(limit: number): number {
  return Math.floor(limit ** (below(2 ** 24) / 2 ** 24));
}

export interface Language {
  words: string[];
  space: string;
  stop: string;
}

/** The rare words are made of pieces of the common ones, so they share their trigrams. */
function language(common: string[], space: string, stop: string): Language {
  const pieces = common.flatMap((word) => word.match(space ? /.{1,3}/gu : /./gu)!);
  const coin = (): string => pick(pieces) + pick(pieces) + (space && pick(pieces));
  return { words: [...common, ...Array.from({ length: VOCABULARY_SIZE }, coin)], space, stop };
}

/** Four chats in five are in English. */
export const LANGUAGES = [
  ...Array<Language>(16).fill(language(ENGLISH, " ", ".")),
  ...Array<Language>(2).fill(language(CHINESE, "", "。")),
  language(JAPANESE, "", "。"),
  language(RUSSIAN, " ", "."),
];

export function phrase({ words, space }: Language, length: number): string {
  const text = Array.from({ length }, () => words[skewed(words.length) - 1]).join(space);
  return text[0]!.toUpperCase() + text.slice(1);
}

/** Mostly short, now and then of `maxSentences`, with figures, links, code and emoji. */
export function passage(tongue: Language, maxSentences: number): string {
  const sentences = Array.from({ length: skewed(maxSentences + 1) }, () => {
    return phrase(tongue, 4 + below(10)) + tongue.stop + (below(8) === 0 ? ` ${ornament()}` : "");
  });
  return sentences.join(" ");
}

function ornament(): string {
  return pick([
    () => pick(EMOJI),
    () => `${below(100_000) / 100}%`,
    () => `https://example.com/${pick(ENGLISH)}/${below(2 ** 30).toString(36)}`,
    () => `\`${pick(ENGLISH)}_${pick(ENGLISH)}(${below(100)})\``,
    () => `\n\n- **${pick(ENGLISH)}**:`,
  ])();
}
