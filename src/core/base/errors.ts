export type ErrorCode = "invalid" | "not-found" | "limit" | "credential" | "storage" | "restricted" | "partly-written";

/** A failure that a person can act on. The message names the cause in one line; each front end shows it as it is. */
export class HoldfastError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
    this.name = "HoldfastError";
  }
}

/**
 * The user stopped a use case before it wrote anything. It is not a `HoldfastError`, so `attempt` does not catch it.
 */
export class Cancelled extends Error {
  constructor() {
    super("Cancelled. Nothing was changed.");
    this.name = "Cancelled";
  }
}

export function ambiguousId(prefix: string, examples: string[] = []): HoldfastError {
  const such = examples.length > 0 ? ` (${examples.join(", ")})` : "";
  return new HoldfastError("invalid", `The id ${prefix} is ambiguous${such}. Give more of it.`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The value, or the refusal, for callers that report bad items and carry on. Anything unexpected still throws. */
export function attempt<T>(work: () => T): T | HoldfastError {
  try {
    return work();
  } catch (error) {
    if (error instanceof HoldfastError) return error;
    throw error;
  }
}

export function gitFailed(cause: string): HoldfastError {
  return new HoldfastError("restricted", `Git failed, so Holdfast cannot tell which files it ignores: ${cause}`);
}
