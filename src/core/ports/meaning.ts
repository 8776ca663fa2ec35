/** A text that can be found by meaning. It is read only if it has no vector yet. */
export interface Passage {
  /** `hashContent` of the text. */
  hash: string;
  text(): string;
}

/** Memories and evidence have separate vector files. */
export type Corpus = "memories" | "evidence";

/** The local model. Its answer is undefined while it is off, broken or, in the editor, still loading. */
export interface Meaning {
  /** When false, callers need not collect the passages. */
  readonly isOn: boolean;
  /** Starts embedding a text that `closeness` will be asked about next. */
  expect(text: string): void;
  /**
   * How close a text is to each passage of a corpus: about 0 for unrelated texts, 1 for equal ones, and NaN where a
   * passage has no vector yet. Those in `waitFor` are embedded first. Without it, as many are embedded as the process
   * can wait for.
   */
  closeness(text: string, corpus: Corpus, passages: Passage[], waitFor?: Passage[]): Float32Array | undefined;
}

export const NO_MEANING: Meaning = { isOn: false, expect: () => undefined, closeness: () => undefined };
