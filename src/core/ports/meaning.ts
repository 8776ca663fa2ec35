/** A text that can be found by meaning. It is read only if it has no vector yet. */
export interface Passage {
  /** `hashContent` of the text. */
  hash: string;
  text(): string;
}

/** Each kind of passage keeps its vectors apart. */
export type Shelf = "memories" | "evidence";

/** The local model. Its answer is undefined while it is off, broken or, in the editor, still loading. */
export interface Meaning {
  /** False spares gathering the passages. */
  readonly isOn: boolean;
  /** Lets the model start on a text that it is about to be asked for. */
  expect(text: string): void;
  /**
   * How close a text is to each passage of a whole shelf: about 0 for unrelated texts, 1 for equal ones, and NaN where a
   * passage has no vector yet. Those in `waitFor` are embedded first; without it, as many as the process can wait for.
   */
  closeness(text: string, shelf: Shelf, passages: Passage[], waitFor?: Passage[]): Float32Array | undefined;
}

export const NO_MEANING: Meaning = { isOn: false, expect: () => undefined, closeness: () => undefined };
