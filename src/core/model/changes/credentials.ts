import { HoldfastError } from "../../base/errors";

const SHAPES: [name: string, pattern: RegExp][] = [
  ["a private key", /-----BEGIN [A-Z ]{0,20}PRIVATE KEY( BLOCK)?-----/],
  ["an AWS access key", /\b(AKIA|ASIA)[0-9A-Z]{16}\b/],
  ["a GitHub token", /\b(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,})/],
  ["a GitLab token", /\bglpat-[\w-]{20,}/],
  ["an npm token", /\bnpm_[A-Za-z0-9]{30,}/],
  ["a Slack token", /\bxox[abeprs]-[A-Za-z0-9-]{10,}|hooks\.slack\.com\/services\/T\w+\/B\w+\/\w{16,}/],
  ["a Stripe key", /\b([sr]k_(live|test)|whsec)_[A-Za-z0-9]{16,}/],
  ["a Google API key", /\bAIza[\w-]{35}/],
  [
    "an API key",
    /\b(sk-(?=[\w-]{0,80}\d)(?=[\w-]{0,80}[A-Z])[\w-]{24,}|hf_[A-Za-z0-9]{30,}|SG\.[\w-]{20,}\.[\w-]{20,})/,
  ],
  ["a JSON web token", /\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]{8,}/],
  ["a bearer token", /\bBearer (?=[\w.~+/-]{0,80}\d)[\w.~+/-]{24,}/],
];

const IN_ADDRESS = /:\/\/[^\s:/@]{0,80}:([^\s/@]{4,200})@/g;
const ASSIGNED =
  /(?:passw(?:or)?d|secret|token|(?:api|access|secret)[_ -]?key)["'`]? ?(?:[:=]|\bis\b) ?["'`]?([^\s"'`,;]{8,})/gi;
/** One search rules out nearly every text. */
const ANY = new RegExp(
  [...SHAPES.map(([, shape]) => shape), IN_ADDRESS, ASSIGNED].map(({ source }) => source).join("|"),
  "i",
);
/** What stands for a value, and the names of design tokens. */
const PLACEHOLDER =
  /^[$<{[%*]|^--[a-z]+(-[a-z\d]+)+$|^[a-z-]+-\[\w+\]$|^(password|pass|secret|postgres|root|changeme|x+)$|example|your[_-]|[(]|^\w+(\.\w+)+$/i;

/** Refuses a value with any text in it that looks like a credential. The message does not repeat the text. */
export function refuseCredentials(value: unknown): void {
  if (typeof value === "string") {
    const kind = credentialIn(value);
    if (!kind) return;
    throw new HoldfastError(
      "credential",
      `This looks like it holds ${kind}, and shared memories are committed to git.`,
    );
  }
  if (typeof value !== "object" || value === null) return;
  for (const [key, child] of Object.entries(value))
    refuseCredentials(typeof child === "string" ? `${key}: ${child}` : child);
}

export function credentialIn(text: string): string | undefined {
  if (!ANY.test(text)) return undefined;
  const shape = SHAPES.find(([, pattern]) => pattern.test(text));
  if (shape) return shape[0];
  const valuesOf = (pattern: RegExp) =>
    Array.from(text.matchAll(pattern), (match) => match[1] ?? "").filter((value) => !PLACEHOLDER.test(value));
  if (valuesOf(IN_ADDRESS).length > 0) return "a password in an address";
  return valuesOf(ASSIGNED).some(looksGenerated) ? "a password or key" : undefined;
}

/** Prose after "the token is" has words, such as "base64-encoded" or "HS256-signed"; a key has none. */
function looksGenerated(value: string): boolean {
  return (
    /\d/.test(value) && /[a-z]/i.test(value) && !/^[a-z]*\d+-[a-z-]+\.?$|^[a-z]+(64|256|512)[a-z]*\.?$/i.test(value)
  );
}
