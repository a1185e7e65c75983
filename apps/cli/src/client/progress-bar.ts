const BAR_WIDTH = 24;

export interface ProgressBar {
  show(label: string, done: number, total: number): void;
  clear(): void;
}

/** Draws on a terminal only, so that a log stays readable. */
export function createProgressBar(terminal: NodeJS.WriteStream): ProgressBar {
  let shown = '';
  function draw(line: string): void {
    if (!terminal.isTTY || line === shown) return;
    shown = line;
    terminal.write(`\r${line}`);
    terminal.clearLine(1);
  }
  return {
    show(label, done, total) {
      const share = total === 0 ? 1 : done / total;
      const bar = '#'.repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '-');
      draw(`${label} [${bar}] ${Math.floor(share * 100)}%`);
    },
    clear: () => draw(''),
  };
}
