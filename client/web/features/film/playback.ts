import { createStore, type StoreApi } from "zustand";

/** The playhead. The player's pictures and sounds follow its time. */
export class Playback {
  readonly store: StoreApi<{ time: number; isPlaying: boolean }> = createStore(() => ({ time: 0, isPlaying: false }));
  /** The film's length. */
  seconds = 0;
  #frame = 0;

  seek(time: number): void {
    this.store.setState({ time: Math.min(Math.max(time, 0), this.seconds) });
  }

  toggle(): void {
    const { time, isPlaying } = this.store.getState();
    if (isPlaying) this.pause();
    else {
      this.store.setState({ isPlaying: true, time: time < this.seconds ? time : 0 });
      this.#advance(performance.now());
    }
  }

  pause(): void {
    cancelAnimationFrame(this.#frame);
    this.store.setState({ isPlaying: false });
  }

  #advance(since: number): void {
    this.#frame = requestAnimationFrame((now) => {
      this.seek(this.store.getState().time + Math.max(0, now - since) / 1000);
      if (this.store.getState().time < this.seconds) this.#advance(now);
      else this.pause();
    });
  }
}

export const clock = (seconds: number): string => {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
};
