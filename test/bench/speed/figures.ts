export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

/** Rows of `[label, ...values]` as a Markdown table. */
export function table(heading, rows) {
  const text = (value) =>
    typeof value === "number" ? Number(value.toPrecision(value < 10 ? 2 : 3)).toLocaleString("en-US") : (value ?? "");
  const cells = [heading, ...rows].map((row) => heading.map((_, column) => text(row[column])));
  const widths = heading.map((_, column) => Math.max(3, ...cells.map((row) => row[column].length)));
  const line = (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  return [cells[0], widths.map((width) => "-".repeat(width)), ...cells.slice(1)].map(line).join("\n");
}
