/**
 * Microseconds for each call of each contender. They take turns, so that a busy machine slows all alike, and each
 * one's best batch counts.
 */
export async function race(contenders, { rounds = 15, batchMs = 20 } = {}) {
  const best = {};
  const calls = {};
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(contenders)) {
      const count = (calls[name] ??= 1);
      const start = performance.now();
      for (let call = 0; call < count; call++) {
        const result = run();
        if (result instanceof Promise) await result;
      }
      const elapsed = performance.now() - start;
      best[name] = Math.min(best[name] ?? Infinity, (elapsed * 1000) / count);
      calls[name] = Math.ceil(Math.min(count * 20, (count * batchMs) / elapsed));
    }
  }
  return best;
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const round = (value) => Number(value.toPrecision(3));

export function printTable(title, rows) {
  const line = (cells) => `| ${cells.map((cell) => (typeof cell === "number" ? round(cell) : cell)).join(" | ")} |`;
  const [head, ...body] = rows;
  console.log([`\n### ${title}\n`, line(head), line(head.map(() => "---")), ...body.map(line)].join("\n"));
}
