const waiting: (() => void)[] = [];

function next(): void {
  requestAnimationFrame(() =>
    setTimeout(() => {
      waiting.shift()?.();
      if (waiting.length > 0) next();
    }),
  );
}

/** Resolves for one caller after each paint. Opening sixty frames at once would hold the page still for seconds. */
export const turn = (): Promise<void> => new Promise((resolve) => waiting.push(resolve) === 1 && next());
