// Maps pointer positions and keys to indices in `Scene.hits`. Uses no wasm.

import type { Scene } from "../generated/engine.js";

export function findHitAt({ hits }: Scene, x: number, y: number): number | undefined {
  let [nearestIndex, minDistance]: [number | undefined, number] = [undefined, Infinity];
  for (const [index, { region, at }] of hits.entries()) {
    const isInside = region.left <= x && x <= region.right && region.top <= y && y <= region.bottom;
    const distance = Math.hypot(at[0] - x, at[1] - y);
    if (isInside && distance < minDistance) [nearestIndex, minDistance] = [index, distance];
  }
  return nearestIndex;
}

/** Returns the hit index that `key` moves to, or `undefined` if it is not a navigation key. */
export function findHitForKey(
  { hits }: Scene,
  currentIndex: number | undefined,
  key: string,
): number | undefined {
  const [next, previous] = [(currentIndex ?? -1) + 1, (currentIndex ?? 0) - 1 + hits.length];
  const indexByKey = {
    ArrowRight: next,
    ArrowDown: next,
    ArrowLeft: previous,
    ArrowUp: previous,
    Home: 0,
    End: hits.length - 1,
  };
  return key in indexByKey && hits.length > 0
    ? indexByKey[key as keyof typeof indexByKey] % hits.length
    : undefined;
}
