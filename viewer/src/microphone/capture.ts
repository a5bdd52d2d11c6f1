/** The open microphone, as pieces of sound. */

import { serviceUrl } from "../service/http.ts";
import { openDevice } from "./devices.ts";
import { type Piece, RECORDER } from "./piece.ts";

export interface CaptureListener {
  piece(piece: Piece): void;
  /** The device was unplugged, or the permission withdrawn. */
  lost(): void;
}

/** The voice detector's own rate, so that the service need not resample. */
const SAMPLE_RATE = 16_000;
/** A piece that has waited longer for a page that was busy or asleep is dropped [s]. */
const MOST_AGE = 1;

/** Gives the function that releases the device. */
export async function capture(listener: CaptureListener): Promise<() => void> {
  const stream = await openDevice("microphone", { echoCancellation: true, channelCount: 1 });
  let context: AudioContext | undefined;
  let released = false;
  const release = () => {
    if (released) return;
    released = true;
    for (const track of stream.getTracks()) track.stop();
    void context?.close();
  };
  try {
    for (const track of stream.getTracks()) track.onended = () => listener.lost();
    context = new AudioContext(canResample(stream) ? { sampleRate: SAMPLE_RATE } : {});
    await context.audioWorklet.addModule(serviceUrl("playground/recorder.js"));
    const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" } as const;
    const recorder = new AudioWorkletNode(context, RECORDER, mono);
    recorder.port.onmessage = ({ data }: MessageEvent<Piece>) => {
      if (!released && recorder.context.currentTime - data.contextTime < MOST_AGE) listener.piece(data);
    };
    context.createMediaStreamSource(stream).connect(recorder);
    return release;
  } catch (error) {
    release();
    throw error;
  }
}

/** Firefox may refuse a microphone in a context of another rate than the system's. */
function canResample(stream: MediaStream): boolean {
  const trial = new AudioContext({ sampleRate: SAMPLE_RATE });
  try {
    trial.createMediaStreamSource(stream);
    return true;
  } catch {
    return false;
  } finally {
    void trial.close();
  }
}
