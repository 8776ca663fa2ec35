import { posix } from "node:path";
import { withoutCode } from "./outside-code";

// The relative links of text that moves from a rule file into a folder of its own, and back.

/** Of an inline link or image, of a definition, and of an HTML attribute. */
const TARGET = /(?<=\]\([ \t]*<?|^ {0,3}\[[^\]^\n][^\]\n]*\]:[ \t]*<?|\b(?:href|src)=["'])[^\s<>"')]+/gm;
const NOT_RELATIVE = /^([a-z][a-z\d+.-]*:|[/\\~$])/i;

/** The text as it must read in `moved`. A link to a heading of `origin` goes on leading there. */
export function withLinksFromMoved(text: string, origin: string, moved: string): string {
  const up = pathBetween(moved, origin);
  return mapTargets(text, (target) => up + (target.startsWith("#") ? posix.basename(origin) : "") + target);
}

/** The reverse. It is exact for the links that were moved, and keeps those that people have added working. */
export function withLinksFromOrigin(text: string, origin: string, moved: string): string {
  const up = pathBetween(moved, origin);
  const own = `${up}${posix.basename(origin)}#`;
  return mapTargets(text, (target) => {
    if (target.startsWith(own)) return target.slice(own.length - 1);
    if (target.startsWith(up)) return target.slice(up.length);
    return target.startsWith("#") ? target : posix.join(pathBetween(origin, moved), target);
  });
}

/** What to put before a path that is relative to the file `to`, for it to work in the file `from`. */
export function pathBetween(from: string, to: string): string {
  const path = posix.relative(`/${posix.dirname(from)}`, `/${posix.dirname(to)}`);
  return path && `${path}/`;
}

/** Whether a link in one of the texts needs a definition, such as `[name]: url`, that is in the other. */
export function shareDefinitions(first: string, second: string): boolean {
  const needs = (using: string, defining: string) =>
    Array.from(defining.matchAll(/^ {0,3}(\[[^\]\n]+\]):/gm)).some(([, label = ""]) =>
      using.toLowerCase().includes(label.toLowerCase()),
    );
  return needs(first, second) || needs(second, first);
}

function mapTargets(text: string, change: (target: string) => string): string {
  return Array.from(withoutCode(text).matchAll(TARGET))
    .filter(([target]) => !NOT_RELATIVE.test(target))
    .reduceRight(
      (changed, { 0: target, index }) =>
        changed.slice(0, index) + change(target) + changed.slice(index + target.length),
      text,
    );
}
