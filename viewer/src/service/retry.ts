const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 3000;

/** Runs `attempt` again whenever it ends, waiting longer each time until it calls `succeeded`. */
export async function keepTrying(attempt: (succeeded: () => void) => Promise<void>): Promise<never> {
  let wait = FIRST_WAIT_MS;
  for (;;) {
    await attempt(() => {
      wait = FIRST_WAIT_MS;
    });
    await new Promise((resolve) => setTimeout(resolve, wait));
    wait = Math.min(2 * wait, LONGEST_WAIT_MS);
  }
}

export function closed(socket: WebSocket): Promise<void> {
  return new Promise((resolve) => socket.addEventListener("close", () => resolve()));
}
