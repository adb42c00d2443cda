import { type ReactElement, type ReactNode, useLayoutEffect, useRef, useState } from "react";

export const SCREENS = { desktop: "Desktop", phone: "Phone" };
const WIDTHS = { desktop: 1280, phone: 390 };

/** Lays its content out at a device's width, and scales it down to fit. */
export function Screen({
  device,
  children,
}: {
  device: keyof typeof SCREENS;
  children(scale: number): ReactNode;
}): ReactElement {
  const box = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRoom(entry?.contentRect.width ?? 0));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  const width = device === "desktop" ? Math.max(room, WIDTHS.desktop) : WIDTHS.phone;
  const scale = Math.min(1, room / width);
  return (
    <div ref={box} className="site-stage">
      {room > 0 && (
        <div style={{ width, height: `${100 / scale}%`, scale, left: (room - width * scale) / 2 }}>
          {children(scale)}
        </div>
      )}
    </div>
  );
}
