import { RE2JS } from "re2js";
import { cached, createCache } from "../../core/base/cache";
import { messageOf } from "../../core/base/errors";
import type { Found } from "../../core/ports/matcher";

const expressions = createCache<string, RE2JS | string>(2000);

/** For each regular expression, its first match on each line. RE2 takes time linear in the text, whatever the pattern. */
export function matchLines(text: string, patterns: string[]): Found[] {
  let lines: string[] | undefined;
  return patterns.map((pattern) => {
    const expression = cached(expressions, pattern, () => compile(pattern));
    if (typeof expression === "string") return { spans: [], invalid: expression };
    const spans: Found["spans"] = [];
    // One search of the whole text rules out most files. It cannot where the pattern names the text's own ends.
    if (!/\\[Az]|\(\?\w*-/.test(pattern) && !expression.test(text)) return { spans };
    let start = 0;
    for (const line of (lines ??= text.replace(/\n$/, "").split("\n"))) {
      const matcher = expression.test(line) ? expression.matcher(line) : undefined;
      if (matcher?.find()) spans.push([start + matcher.start(), start + matcher.end()]);
      start += line.length + 1;
    }
    return { spans };
  });
}

function compile(pattern: string): RE2JS | string {
  try {
    return RE2JS.compile(pattern, RE2JS.MULTILINE);
  } catch (error) {
    const hint = /\(\?<?[=!]|\\[1-9]/.test(pattern) ? " It has no lookaround or backreferences." : "";
    return `${messageOf(error).replace(/^error parsing regexp: /, "")}.${hint}`;
  }
}
