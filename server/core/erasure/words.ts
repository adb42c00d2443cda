/** Splits text into words, and tells those that may be secrets from ordinary ones. */

/** These scripts put no spaces between words, so each of their characters counts as one. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
/** JSON's escape for a line break or a tab is passed over, or its letter would join the next word. */
const WORD = new RegExp(String.raw`\\+[nrt]|(${UNSPACED}|(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}])+)`, "gu");

export interface Word {
  key: string;
  start: number;
  end: number;
}

export function wordsOf(text: string): Word[] {
  return [...text.matchAll(WORD)].flatMap(({ 1: word, index }) =>
    word ? { key: word.toLowerCase(), start: index, end: index + word.length } : [],
  );
}

export const keysOf = (text: string): string[] => wordsOf(text).map(({ key }) => key);
const hasDigit = (word: string): boolean => /\d/.test(word);
const isMeasure = (word: string): boolean => /^\d+(px|pt|r?em|v[hw]|ms|deg)$/.test(word);
export const isCode = (word: string): boolean => word.length >= (hasDigit(word) ? 6 : 16) && !isMeasure(word);
export const isNotable = (word: string): boolean => word.length >= (hasDigit(word) ? 4 : 5) && !isMeasure(word);
/** Such as a password on a line of its own. */
export const isCodeAlone = (word: string): boolean => word.length >= 8;
/** Only letters, with the marks of a sentence or of Markdown. */
export const isPlain = (text: string): boolean => /^[\s#*>-]*[\p{L}\p{M}\s'’,-]*[\s*.:!?]*$/u.test(text.slice(0, 200));
/** It is marked up, or capitalized as a sentence is. */
export const isHeading = (line: string): boolean => isPlain(line) && /^\s*([#*>-]|\p{Lu})/u.test(line);

const CUE = /^(pass(word|code|phrase)?s?|pwd?|pin|codes?|keys?|tokens?|secrets?|login|user(name)?|wifi)$/;
const CUE_REACH = 5;

/** It has a digit or a capital inside, follows a word such as "password", or ends a line after a label. */
export function mayBePassword(line: string, words: Word[], index: number): boolean {
  const { start, end } = words[index] ?? { start: 0, end: 0 };
  if (/\d|\p{Ll}\p{Lu}/u.test(line.slice(start, end))) return true;
  if (words.slice(Math.max(0, index - CUE_REACH), index).some(({ key }) => CUE.test(key))) return true;
  return index === words.length - 1 && /[:=：]/.test(line.slice(words[index - 1]?.end ?? 0, start));
}
