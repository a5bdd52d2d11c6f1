/** The socket for commands and feedback. It reconnects, and catches up on what it missed. */

import { json, type Problem, Refusal, socketUrl, worldUrl } from "./http.ts";
import {
  CHARACTER_OPS,
  type Command,
  type Feedback,
  type PredictionFeedback,
  type WarningFeedback,
} from "./messages.ts";
import { closed, keepTrying } from "./retry.ts";

export interface Receipt {
  id: string;
  prediction: PredictionFeedback;
  warnings: WarningFeedback[];
}

interface State {
  time: number;
  posixTime: number;
  seq: number;
  blocks: Record<string, unknown>;
}

type Answer = { type: "result"; requestId: number } | ({ type: "error"; requestId: number } & Problem);

export interface Listener {
  /** This world is new to the page: it has just opened, or the service has started again. */
  joined(): void;
  feedback(message: Feedback): void;
  connection(open: boolean, refusal?: Problem): void;
}

/** Two readings of a world's beginning that differ by more than this are of different worlds. */
const SAME_WORLD_MS = 500;

export class CommandSocket {
  /** Whom commands mean. A block that names a character keeps to that one. */
  character?: string;
  private socket?: WebSocket;
  private readonly waiting = new Map<number, Asker>();
  private lastRequest = 0;
  private seq = 0;
  private worldBegan = Number.NEGATIVE_INFINITY;

  start(listener: Listener): void {
    void keepTrying(async (succeeded) => {
      try {
        await this.catchUp(listener);
      } catch (error) {
        return listener.connection(false, error instanceof Refusal ? error.problem : undefined);
      }
      const socket = new WebSocket(socketUrl(`ws?since=${this.seq}`));
      socket.onopen = () => {
        this.socket = socket;
        succeeded();
        listener.connection(true);
      };
      socket.onmessage = ({ data }) => this.receive(JSON.parse(data), listener);
      await closed(socket);
      this.socket = undefined;
      for (const { reject } of this.waiting.values()) reject(new Error("the connection to the service was lost"));
      this.waiting.clear();
      listener.connection(false);
    });
  }

  /** Sends a command, and gives its result or throws its `Refusal`. */
  ask<T>(command: Command): Promise<T> {
    return new Promise<unknown>((resolve, reject) => {
      if (!this.socket) return reject(new Error("the service is not connected"));
      const requestId = ++this.lastRequest;
      this.waiting.set(requestId, { resolve, reject });
      this.socket.send(JSON.stringify({ ...this.addressed(command), requestId }));
    }) as Promise<T>;
  }

  /** Sends a command whose fate does not matter. */
  tell(command: Command): void {
    this.socket?.send(JSON.stringify(this.addressed(command)));
  }

  private addressed(command: Command): object {
    const needsOne = CHARACTER_OPS.includes(command.op) && !("block" in command);
    return needsOne ? { characterId: this.character, ...command } : command;
  }

  private async catchUp(listener: Listener): Promise<void> {
    const state = await json<State>(worldUrl("state"));
    const began = state.posixTime - 1000 * state.time;
    if (Math.abs(began - this.worldBegan) > SAME_WORLD_MS || state.seq < this.seq) {
      const blocks = await Promise.all(
        Object.keys(state.blocks).map((id) =>
          json<{ prediction: PredictionFeedback | null }>(worldUrl(`blocks/${encodeURIComponent(id)}`)),
        ),
      );
      this.seq = state.seq;
      listener.joined();
      for (const { prediction } of blocks) if (prediction) listener.feedback(prediction);
    }
    this.worldBegan = began;
  }

  private receive(message: Feedback | Answer, listener: Listener): void {
    if (message.type === "result" || message.type === "error") {
      const asker = this.waiting.get(message.requestId);
      this.waiting.delete(message.requestId);
      if (message.type === "result") asker?.resolve(message);
      else asker?.reject(new Refusal(message));
    } else {
      this.seq = message.seq;
      listener.feedback(message);
    }
  }
}

interface Asker {
  resolve(result: unknown): void;
  reject(error: Error): void;
}
