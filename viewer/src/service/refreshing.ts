/** A function that has `ask` run again. If that is under way, it runs once more afterwards, however often it is wanted. */
export function oneAtATime(ask: () => Promise<void>): () => Promise<void> {
  let [asking, stale] = [false, false];
  return async () => {
    stale = true;
    if (asking) return;
    asking = true;
    try {
      while (stale) {
        stale = false;
        await ask();
      }
    } finally {
      asking = false;
    }
  };
}
