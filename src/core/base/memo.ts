/** Answers that are kept until their owner clears them, or they grow too many. A key must settle its answer's type. */
export class Memo {
  private readonly answers = new Map<string, unknown>();

  constructor(private readonly most = 50_000) {}

  get<T>(key: string, work: () => T): T {
    const known = this.answers.get(key);
    if (known !== undefined || this.answers.has(key)) return known as T;
    const answer = work();
    if (this.answers.size >= this.most) this.clear();
    this.answers.set(key, answer);
    return answer;
  }

  clear(): void {
    this.answers.clear();
  }
}
