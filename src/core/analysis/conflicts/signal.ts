import type { Sentence, Token } from "./reading";

export interface Finding {
  /** From 0 to 1. */
  score: number;
  reason: string;
}

export interface Text {
  sentences: Sentence[];
  tokens: Token[];
}

/** Each looks at one sentence of the old memory and one of the new for one way to disagree. */
export type Signal = (old: Sentence, fresh: Sentence, wholeOld: Text, wholeFresh: Text) => Finding[];
