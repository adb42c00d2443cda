import type { GuestPin, GuestThread, PublishedView } from "../../../../schema/publication-api.ts";

/** What the page tells the component that shows the work. */
export interface WorkStageProps {
  view: PublishedView;
  /** The open threads of this version, whose pins are shown. */
  threads: GuestThread[];
  /** The thread to bring into sight. It is a new object each time that it is chosen. */
  current?: GuestThread;
  /** Where the guest's next comment will be pinned. */
  pin: GuestPin;
  /** While true, a tap or a drag on the work marks a place. */
  isMarking: boolean;
  onPin(pin: GuestPin): void;
  onShow(thread: GuestThread): void;
}

/** A thread as `Regions` takes it. */
export const withText = (thread: GuestThread): GuestThread & { text: string } => ({
  ...thread,
  text: thread.comments[0]?.text ?? "",
});
