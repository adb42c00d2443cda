import { ERASED } from "../../../schema/erasure.ts";

/**
 * Finds the words of erased content in other text, however that was cut, escaped or capitalized. There are three kinds
 * of match:
 *
 * - a phrase: four words in a row, or the whole of a shorter line or of an address such as `p@ss-word`
 * - a code: one word that looks like a key or a password
 * - a rare word: one that the rest of the project does not use. It counts only where `rare` is asked for.
 */

const PHRASE_WORDS = 4;
const LEAST_PHRASE_LENGTH = 6;
const LEAST_CLIPPED_LENGTH = 3;

/** These scripts put no spaces between words, so each of their characters counts as one. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
/** JSON's escape for a line break or a tab is passed over, or its letter would join the next word. */
const WORD = new RegExp(String.raw`\\+[nrt]|(${UNSPACED}|(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}])+)`, "gu");

interface Word {
  key: string;
  start: number;
  end: number;
}

function wordsOf(text: string): Word[] {
  return [...text.matchAll(WORD)].flatMap(({ 1: word, index }) =>
    word ? { key: word.toLowerCase(), start: index, end: index + word.length } : [],
  );
}

const keysOf = (text: string): string[] => wordsOf(text).map(({ key }) => key);
const hasDigit = (word: string): boolean => /\d/.test(word);
const isCode = (word: string): boolean => word.length >= (hasDigit(word) ? 6 : 16);
const isNotable = (word: string): boolean => word.length >= (hasDigit(word) ? 4 : 5);
/** Such as a password that is all that a note says. */
const isCodeAlone = (word: string): boolean => word.length >= 8;

export class Quotes {
  readonly #words = new Set<string>();
  readonly #phrases = new Set<string>();
  readonly #codes = new Set<string>();
  readonly #rare = new Set<string>();

  /** Adds one version of one field of the erased content. */
  add(text: string): void {
    const keys = keysOf(text);
    for (const [index, key] of keys.entries()) {
      this.#words.add(key);
      if (isCode(key)) this.#codes.add(key);
      else if (isNotable(key)) this.#rare.add(key);
      if (index + PHRASE_WORDS <= keys.length) this.#phrases.add(keys.slice(index, index + PHRASE_WORDS).join(" "));
    }
    const lines = text.split("\n").map(keysOf);
    for (const [only = "", ...more] of lines) if (more.length === 0 && isCodeAlone(only)) this.#codes.add(only);
    for (const part of [...lines, ...text.split(/\s+/).map(keysOf)]) {
      const phrase = part.join(" ");
      const isPhrase = part.length > 1 && part.length < PHRASE_WORDS && phrase.length >= LEAST_PHRASE_LENGTH;
      if (isPhrase) this.#phrases.add(phrase);
    }
  }

  /** Notes that the text stays in the project, so its words are not rare. */
  allowWordsOf(text: string): void {
    if (this.#rare.size > 0) for (const key of keysOf(text)) this.#rare.delete(key);
  }

  /** Notes that the text is the product's own, or an id, so none of its words is a match by itself. */
  protectWordsOf(text: string): void {
    for (const key of keysOf(text)) for (const words of [this.#rare, this.#codes]) words.delete(key);
  }

  isIn(text: string): boolean {
    return this.#matchesIn(text, false).length > 0;
  }

  /** The text with each match replaced. It never grows, so it stays within its field's limit. */
  removeFrom(text: string, rare: boolean): string {
    let [result, copied] = ["", 0];
    for (const { start, end } of this.#matchesIn(text, rare)) {
      result += text.slice(copied, start) + (end - start < ERASED.length ? "*".repeat(end - start) : ERASED);
      copied = end;
    }
    return result + text.slice(copied);
  }

  /** An excerpt may end in the middle of a word, which then counts as the word that it begins. */
  #completed(key: string): string {
    if (key.length < LEAST_CLIPPED_LENGTH) return key;
    return [...this.#codes, ...this.#rare, ...this.#words].find((word) => word.startsWith(key)) ?? key;
  }

  /** Neighbouring matches become one, unless a quotation mark between them may belong to JSON. */
  #matchesIn(text: string, rare: boolean): Omit<Word, "key">[] {
    const words = wordsOf(text);
    const keys = words.map(({ key, end }) => (text[end] === "…" ? this.#completed(key) : key));
    const matches: Omit<Word, "key">[] = [];
    let [phraseEnd, lastMatched] = [0, -1];
    for (const [index, { start, end }] of words.entries()) {
      const key = keys[index] ?? "";
      if (!this.#words.has(key)) continue;
      for (let length = 2; length <= PHRASE_WORDS; length++) {
        if (this.#phrases.has(keys.slice(index, index + length).join(" ")))
          phraseEnd = Math.max(phraseEnd, index + length);
      }
      if (index >= phraseEnd && !this.#codes.has(key) && !(rare && this.#rare.has(key))) continue;
      const last = matches.at(-1);
      if (last && lastMatched === index - 1 && !text.slice(last.end, start).includes('"')) last.end = end;
      else matches.push({ start, end });
      lastMatched = index;
    }
    return matches;
  }
}
