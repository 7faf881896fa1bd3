// Importing "stuckpod" defines <stuckpod-player>, and exports only types.

export interface StuckpodEventMap extends Omit<HTMLElementEventMap, "error" | "ended"> {
  /** The story is on screen. */
  ready: CustomEvent<{ step: number }>;
  stepchange: CustomEvent<{ step: number }>;
  /** The last step has played. A player that loops goes on instead. */
  ended: CustomEvent<{ step: number }>;
  /** An attribute or a scenario file is wrong, or the player could not be loaded. It does not bubble. */
  error: CustomEvent<{ message: string }>;
}

/** Everything here works before `ready` too. */
export interface StuckpodControls {
  /** From 1. Setting it is `goTo`. */
  step: number;
  /** For a scenario file, 0 until it has been read. */
  readonly stepCount: number;
  readonly playing: boolean;
  play(): void;
  pause(): void;
  /** A step that is out of range goes to the nearest. */
  goTo(step: number): void;
}

interface Listeners {
  addEventListener<K extends keyof StuckpodEventMap>(
    type: K,
    listener: (this: StuckpodPlayer, event: StuckpodEventMap[K]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ): void;
  removeEventListener<K extends keyof StuckpodEventMap>(
    type: K,
    listener: (this: StuckpodPlayer, event: StuckpodEventMap[K]) => unknown,
    options?: boolean | EventListenerOptions,
  ): void;
}

/** The order matters: of two signatures for `error`, the first is taken. */
export type StuckpodPlayer = Listeners & StuckpodControls & HTMLElement;

declare global {
  interface HTMLElementTagNameMap {
    "stuckpod-player": StuckpodPlayer;
  }
}

export {};
