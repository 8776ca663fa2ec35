/** The languages whose structure a guard can match, by the names of their grammars, with their files' extensions. */
const EXTENSIONS = {
  typescript: "ts cts mts",
  tsx: "tsx",
  javascript: "js jsx cjs mjs",
  python: "py pyi py3",
  go: "go",
  rust: "rs",
  java: "java",
  "c-sharp": "cs",
  cpp: "cc cpp cxx c++ hh hpp c h",
  ruby: "rb rbw rake gemspec",
  bash: "sh bash",
};

export type Language = keyof typeof EXTENSIONS;
export const LANGUAGES = Object.keys(EXTENSIONS) as Language[];

export const LANGUAGE_NAMES: Record<Language, string> = {
  typescript: "TypeScript",
  tsx: "TSX",
  javascript: "JavaScript",
  python: "Python",
  go: "Go",
  rust: "Rust",
  java: "Java",
  "c-sharp": "C#",
  cpp: "C++",
  ruby: "Ruby",
  bash: "shell",
};

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => EXTENSIONS[language].split(" ").map((extension) => [extension, language] as const)),
);
const OTHER_CODE =
  /\.(kts?|scala|groovy|swift|dart|php|vue|svelte|astro|lua|exs?|mm?|zig|sol|pl|pm|hs|elm|fs|vb|clj[sc]?)$/i;

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(/\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "");
}

/** Whether a file is a program in a language that has no grammar here. */
export function isOtherCode(path: string): boolean {
  return OTHER_CODE.test(path);
}
