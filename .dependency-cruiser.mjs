/** The core's floors, lowest first. Each imports only those before it. */
const FLOORS = ["base", "model", "analysis", "ports", "read", "write", "features", "render"];

/** The features that each feature may import. One that is not named here imports none. */
const FEATURE_NEEDS = {
  briefing: ["guards", "packs", "recovery", "sources"],
  check: ["guards", "import", "recovery", "sources"],
  chat: ["evidence", "packs", "suggestions", "threads"],
  extraction: ["threads"],
  guards: ["sources"],
  lifecycle: ["export", "sources"],
  overview: ["review"],
  packs: ["evidence", "work"],
  recovery: ["work"],
  slim: ["briefing", "import", "sources"],
  sources: ["import"],
  review: ["consolidation", "import", "lifecycle", "proposals", "sources", "suggestions", "work"],
  threads: ["packs"],
  views: ["packs", "recovery", "review"],
};

/** The folders of `src/` that each may import, besides itself. */
const LAYER_NEEDS = {
  core: [],
  disk: ["core"],
  store: ["core", "disk"],
  host: ["core", "disk", "store"],
  tools: ["core"],
  hooks: ["core", "disk", "host"],
  cli: ["core", "disk", "host", "tools"],
  vscode: ["core", "host", "tools"],
};

const oneOf = (names) => `(${names.join("|")})`;
const rule = (name, from, to) => ({ name, severity: "error", from, to });

export default {
  forbidden: [
    rule("no-circles", {}, { circular: true }),
    ...FLOORS.map((floor, index) =>
      rule(
        `${floor}-imports-lower-floors`,
        { path: `^src/core/${floor}/` },
        { path: "^src/core/", pathNot: `^src/core/${oneOf(FLOORS.slice(0, index + 1))}/` },
      ),
    ),
    rule(
      "feature-imports-no-other",
      { path: "^src/core/features/([^/]+)/", pathNot: `^src/core/features/${oneOf(Object.keys(FEATURE_NEEDS))}/` },
      { path: "^src/core/features/[^/]+/", pathNot: "^src/core/features/$1/" },
    ),
    ...Object.entries(FEATURE_NEEDS).map(([feature, needs]) =>
      rule(
        `${feature}-imports-named-features`,
        { path: `^src/core/features/${feature}/` },
        { path: "^src/core/features/[^/]+/", pathNot: `^src/core/features/${oneOf([feature, ...needs])}/` },
      ),
    ),
    ...Object.entries(LAYER_NEEDS).map(([layer, needs]) =>
      rule(
        `${layer}-imports-named-layers`,
        { path: `^src/${layer}/` },
        { path: "^src/", pathNot: `^src/${oneOf([layer, ...needs])}/` },
      ),
    ),
    rule("no-disk-or-processes", { path: "^src/(core|tools|vscode)/" }, { path: "^(node:)?(fs|child_process)(/|$)" }),
    rule("sql-only-in-store", { path: "^src/", pathNot: "^src/store/" }, { path: "node_modules/(@types/)?sql[.]js/" }),
    rule(
      "vscode-only-in-editor",
      { path: "^src/", pathNot: "^src/(vscode/|extension[.]ts)" },
      { path: "^vscode$|node_modules/@types/vscode/" },
    ),
    rule(
      "network-only-in-download",
      { path: "^src/", pathNot: "^src/host/model/download[.]ts" },
      { path: "^(node:)?(https?|http2|net|dgram|tls|dns)(/|$)|node_modules/undici/" },
    ),
  ],
  options: {
    // Counts type imports too.
    tsPreCompilationDeps: true,
    doNotFollow: { path: "node_modules" },
    skipAnalysisNotInRules: true,
  },
};
