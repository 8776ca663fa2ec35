import { html, type Html, toHtml } from "../../core/base/text/html";
import type { RuleCosts } from "../../core/features/slim/costs";
import { summaryOfRule } from "../../core/features/suggestions/suggestion";
import { describeRecord, describeReport, type Report } from "../../core/read/guards/record";
import { describeCosts } from "../../core/render/slim";
import { commandLink } from "../workspace/targets";

const MAX_SHOWN = 8;

/** What the rule files cost in every conversation. */
export function costsSection(root: string, costs: RuleCosts, canWrite: boolean): Html {
  const { loaded, savings } = describeCosts(costs);
  const link = html`<a title="Show the plan" href="${commandLink("slim", { root })}">Slim a Rule File…</a>`;
  return html`<section aria-labelledby="costs">
    <h2 id="costs">What agents load</h2>
    ${loaded.map((line) => html`<p>${line}</p>`)}
    ${savings.length > 0 && html`<p>${savings.join(" ")} ${canWrite && link}</p>`}
  </section>`;
}

/** What hooks have done, with a link to the other period. The guards that are mostly waived come first. */
export function reportSection(root: string, report: Report): Html {
  const other = report.period === "week" ? "month" : "week";
  const guards = report.guards.toSorted((a, b) => Number(b.isMostlyWaived) - Number(a.isMostlyWaived));
  const items = guards.slice(0, MAX_SHOWN).map((record) => {
    const { memoryId, content } = record;
    const rule =
      content &&
      html`<a title="Why?" href="${commandLink("why", { root, memoryId })}">${toHtml(summaryOfRule(content, 160))}</a>`;
    return html`<li class="${record.isMostlyWaived && "stale"}">
      ${rule ?? "A deleted memory"}
      <div class="quiet">${describeRecord(record)}</div>
    </li>`;
  });
  return html`<section aria-labelledby="report">
    <h2 id="report">What guards have stopped</h2>
    <p>
      ${describeReport(report)}
      <a title="Show the last ${other}" href="${commandLink("overview", { root, period: other })}"
        >Show the last ${other}</a
      >
    </p>
    <ul class="memories">
      ${items}
    </ul>
    ${guards.length > MAX_SHOWN && html`<p class="quiet"><code>holdfast report ${report.period}</code> lists all ${guards.length}.</p>`}
  </section>`;
}
