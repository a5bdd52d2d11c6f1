// Stand-ins for what TalkingHead needs of a browser. They do no work, and their timers follow a virtual clock.

let now = 0;
/** In the order of their times. */
let timers = [];

/** Move the clock on [ms], and call the timers that are then due. */
export function advanceClock(milliseconds) {
  now += milliseconds;
  while (timers[0]?.time <= now) timers.shift().call();
}

globalThis.setTimeout = (callback, delay, ...values) => {
  const timer = { time: now + delay, call: () => callback(...values) };
  timers.splice(timers.findLastIndex((other) => other.time <= timer.time) + 1, 0, timer);
  return timer;
};

globalThis.clearTimeout = (timer) => {
  timers = timers.filter((other) => other !== timer);
};

class AudioNode {
  playbackRate = {};
  connect() {}
  disconnect() {}
  start() {
    setTimeout(() => this.onended?.(), 1000 * this.buffer.duration);
  }
  /** Half the full volume: the vowels and the head follow it. */
  getByteFrequencyData(levels) {
    levels.fill(128);
  }
}

globalThis.AudioContext = class {
  state = "running";
  createAnalyser = () => new AudioNode();
  createBufferSource = () => new AudioNode();
  createConvolver = () => new AudioNode();
  createGain = () => new AudioNode();
  createBuffer = () => ({ getChannelData: () => [] });
  resume() {}
  suspend() {}
};

globalThis.Audio = class {
  canPlayType = () => true;
};

// For three's loader of glTF. No texture is decoded.
globalThis.self = globalThis;
globalThis.ProgressEvent = Event;
globalThis.createImageBitmap = async () => ({});
