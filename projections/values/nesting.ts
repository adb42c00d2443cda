const NESTED = /^(?:[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])[ \t])){50}/gm;
const WORD_JOINER = "\u2060";

/** Thousands of lists or quotes that open on one line take a Markdown parser most of a minute. After fifty they stay text. */
export const capNesting = (markdown: string): string => markdown.replace(NESTED, `$&${WORD_JOINER}`);
