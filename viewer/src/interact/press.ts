/** A button that acts as it goes down and as it comes up, by pointer or by a key. A click would come too late. */

/** `stamp` is the event's time on the clock of `performance.now` [ms]. */
export interface Pressing {
  down(stamp: number): void;
  up?(stamp: number): void;
}

const TAKES_LETTERS = "input, select, .cm-editor";
const TAKES_SPACE = `${TAKES_LETTERS}, button, a`;

/** `key` works wherever it has no other meaning. The space bar and Enter work on the button itself. */
export function onPress(button: HTMLButtonElement, key: string, pressing: Pressing): void {
  /** The code of the key, or the id of the pointer, that holds it down. */
  let holder: string | number | undefined;
  const down = (by: string | number, { timeStamp }: Event) => {
    if (holder !== undefined || button.matches(":disabled")) return;
    holder = by;
    button.classList.add("down");
    pressing.down(timeStamp);
  };
  const up = (by: typeof holder, { timeStamp }: Event) => {
    if (holder === undefined || by !== holder) return;
    holder = undefined;
    button.classList.remove("down");
    pressing.up?.(timeStamp);
  };
  const isMeant = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    if (event.target === button && [" ", "Enter"].includes(event.key)) return true;
    const taken = event.target instanceof Element && event.target.closest(key === " " ? TAKES_SPACE : TAKES_LETTERS);
    return event.key.toLowerCase() === key && !taken;
  };

  addEventListener("keydown", (event) => {
    if (!isMeant(event)) return;
    event.preventDefault();
    if (!event.repeat) down(event.code, event);
  });
  addEventListener("keyup", (event) => {
    if (event.code === holder) event.preventDefault();
    up(event.code, event);
  });
  button.onpointerdown = (event) => {
    if (event.button === 0) down(event.pointerId, event);
  };
  for (const type of ["pointerup", "pointercancel"] as const)
    addEventListener(type, (event) => up(event.pointerId, event));
  // A screen reader clicks with neither key nor pointer.
  button.onclick = (event) => {
    if (event.detail) return;
    down("click", event);
    up("click", event);
  };
  // A key that comes up in another window is never heard of.
  addEventListener("blur", (event) => up(holder, event));
  // A long touch would open a menu.
  button.oncontextmenu = (event) => event.preventDefault();
}
