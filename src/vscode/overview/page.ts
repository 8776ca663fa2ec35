import { shortId, typeName } from "../../core/model/memories/vocabulary";
import type { Focus } from "../../core/features/overview/areas";
import type { Overview } from "../../core/features/overview/overview";
import type { Decision } from "../../core/features/overview/timeline";
import type { RuleCosts } from "../../core/features/slim/costs";
import { html, toHtml, type Html } from "../../core/base/text/html";
import { capitalize, count, countMemories, localTime, oneLine, withCommas } from "../../core/base/text/plain";
import type { Report } from "../../core/read/guards/record";
import { commandLink } from "../workspace/targets";
import { legend, picture } from "./picture";
import { costsSection, reportSection } from "./report";

export const OVERVIEW_COMMANDS = ["overview", "why", "add", "import", "search", "slim"];

const MAX_ANCHORS = 2;

export interface Viewer {
  root: string;
  /** What the workspace's folder is called. */
  name: string;
  canWrite: boolean;
}

export function overviewPage(
  viewer: Viewer,
  overview: Overview,
  costs: RuleCosts,
  report?: Report,
): { body: Html; style: string } {
  const { root } = viewer;
  const { focus, files, memories, stale, projectWide, mentions, violations, decisions } = overview;
  const { map, style } = picture(overview, (target) => focusLink(root, target));
  const isTopLevel = breadcrumbsOf(viewer, focus).length === 1;
  const figures = [
    figure(files, "file", "files"),
    figure(memories, "memory", "memories"),
    html`<li class="${stale > 0 && "doubt"}"><strong>${withCommas(stale)}</strong> may be stale</li>`,
    mentions > 0 && figure(mentions, "by mention", "by mention"),
    violations && figure(violations.total, "violation", "violations", violations.isPartial ? "≥ " : ""),
    projectWide > 0 && figure(projectWide, "project-wide", "project-wide"),
  ];
  const isBlank = isTopLevel && memories === 0 && decisions.length === 0;
  const body = html`
    <header>
      <h1>${breadcrumbs(viewer, focus)}</h1>
      <ul class="figures">
        ${figures}
      </ul>
    </header>
    ${isBlank && emptyState(viewer)} ${isTopLevel && 2 * projectWide > memories && projectWideNote(overview)}
    ${files > 0 && html`${map}${legend(overview)}`} ${isTopLevel && report && reportSection(root, report)}
    ${isTopLevel && costs.loaded.length > 0 && costsSection(root, costs, viewer.canWrite)}
    ${
      !isBlank &&
      html`<div class="columns">
        <section aria-labelledby="memories">${memoryList(root, overview)}</section>
        <section aria-labelledby="decisions">${timeline(root, overview)}</section>
      </div>`
    }
  `;
  return { body, style };
}

function focusLink(root: string, focus: Focus): string {
  return commandLink("overview", { root, focus });
}

function whyLink(root: string, memoryId: string, text: string): Html {
  return html`<a title="Why? ${shortId(memoryId)}" href="${commandLink("why", { root, memoryId })}"
    >${toHtml(text)}</a
  >`;
}

function figure(amount: number, singular: string, plural: string, sign = ""): Html {
  return html`<li><strong>${sign}${withCommas(amount)}</strong> ${amount === 1 ? singular : plural}</li>`;
}

function breadcrumbsOf({ name }: Viewer, { folder, filesOnly, skip, file }: Focus): { name: string; focus: Focus }[] {
  const segments = folder.split("/").slice(0, -1);
  const last = file?.slice(folder.length) ?? (skip ? "the rest" : filesOnly && "loose files");
  return [
    { name, focus: { folder: "" } },
    ...segments.map((segment, index) => ({
      name: segment,
      focus: { folder: `${segments.slice(0, index + 1).join("/")}/` },
    })),
    ...(last ? [{ name: last, focus: { folder } }] : []),
  ];
}

function breadcrumbs(viewer: Viewer, focus: Focus): Html[] {
  return breadcrumbsOf(viewer, focus).map(({ name, focus: target }, index, all) =>
    index === all.length - 1
      ? html`<span>${name}</span>`
      : html`<a title="Back to ${name}" aria-label="Back to ${name}" href="${focusLink(viewer.root, target)}">${name}</a
          ><span class="slash">/</span>`,
  );
}

/** After an import most memories have no anchor, and a map of anchors alone would say nothing. */
function projectWideNote({ projectWide, mentions, sources }: Overview): Html {
  const parts = sources.flatMap(({ path, memories }) =>
    path ? html`<li><code>${path}</code> ${String(memories)}</li>` : [],
  );
  return html`<p>
      ${countMemories(projectWide)} ${projectWide === 1 ? "applies" : "apply"} to every file.
      ${mentions > 0 && `The map has the ${withCommas(mentions)} that name code, which come first on that code.`} The
      others reach an agent when its task is about them. To tie one to a place, give it an anchor, or a scope in its
      rule file.
    </p>
    ${
      parts.length > 0 &&
      html`<ul class="sources quiet">
        <li>Most are from:</li>
        ${parts}
      </ul>`
    }`;
}

function emptyState({ root, canWrite }: Viewer): Html {
  return html`<div class="invitation">
    <h2>No memories yet</h2>
    <p>
      Each folder lights up as you record what its code cannot say, and is marked when that code changes. Decisions line
      up below, with what they replaced.
    </p>
    ${
      canWrite &&
      html`<nav>
        <a class="button primary" title="Add a memory" href="${commandLink("add", { root })}">Add a memory</a>
        <a class="button" title="Import" href="${commandLink("import", { root })}">Import rules and decisions</a>
      </nav>`
    }
  </div>`;
}

function memoryList(root: string, { listed, memories }: Overview): Html {
  const items = listed.map(({ id, type, text, anchors, marks, isStale }) => {
    const places = anchors.slice(0, MAX_ANCHORS).map((anchor) => oneLine(anchor, 80));
    if (anchors.length > MAX_ANCHORS) places.push(count(anchors.length - MAX_ANCHORS, "more place"));
    return html`<li class="${isStale && "stale"}">
      ${whyLink(root, id, text)}
      <div class="quiet">
        ${isStale && html`<span class="flag" aria-hidden="true">!</span>`}
        ${[capitalize(typeName(type)), ...marks, places.join(", ") || "project-wide"].join(" · ")}
      </div>
    </li>`;
  });
  const search = html`<a title="Search" href="${commandLink("search", {})}">search</a>`;
  return html`<h2 id="memories">Memories</h2>
    ${
      items.length > 0
        ? html`<ul class="memories">
            ${items}
          </ul>`
        : html`<p class="quiet">No memory is anchored here, or names code here.</p>`
    }
    ${memories > listed.length && html`<p class="quiet">${listed.length} of ${countMemories(memories)}. Pick a folder, or ${search}.</p>`}`;
}

function timeline(root: string, { decisions, hasOlder }: Overview): Html {
  return html`<h2 id="decisions">Decisions</h2>
    ${
      decisions.length > 0
        ? html`<ol class="decisions">
            ${decisions.map((decision) => decisionItem(root, decision))}
          </ol>`
        : html`<p class="quiet">No decision is recorded here.</p>`
    }
    ${hasOlder && html`<p class="quiet">These are the latest ${decisions.length}.</p>`}`;
}

function decisionItem(root: string, { id, text, time, author, state, replaced, hasEarlier }: Decision): Html {
  const earlier = replaced.map(
    (old) =>
      html`<li>
        <s>${whyLink(root, old.id, old.text)}</s>
        <div class="quiet">
          Superseded
          ${old.time && day(old.time)}${old.author && ` by ${oneLine(old.author, 60)}`}${old.reason && html`: <q>${old.reason}</q>`}
        </div>
      </li>`,
  );
  return html`<li class="${state}">
    <div class="quiet">
      ${time ? day(time) : "Undated"}${author && ` · ${oneLine(author, 60)}`}
      ${state !== "current" && html`<span class="badge">${state}</span>`}
    </div>
    ${whyLink(root, id, text)}
    ${
      earlier.length > 0 &&
      html`<ol class="replaced" aria-label="What it replaced">
        ${earlier}${hasEarlier && html`<li class="quiet">Its Why page has the earlier ones.</li>`}
      </ol>`
    }
  </li>`;
}

/** A decision record's date is the same day in every time zone. */
function day(time: string): Html {
  if (!time.endsWith("Z") || Number.isNaN(Date.parse(time))) return html`<time>${oneLine(time, 20)}</time>`;
  return html`<time title="${localTime(time)}">${localTime(time).slice(0, 10)}</time>`;
}
