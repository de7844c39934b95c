/** A seeded source of choices (xorshift32). */
export function random(seed) {
  let state = Math.imul(seed, 2654435761) || 1;
  const below = (count) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % count;
  };
  const pick = (items) => items[below(items.length)];
  const slice = (text) =>
    text.slice(below(2) * below(text.length + 1), text.length - below(2) * below(text.length + 1));
  return { below, pick, slice };
}
