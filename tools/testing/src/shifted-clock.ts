/** An `env` for `startShorthop` or `runShorthop` that moves the program's wall clock by this much. */
export function shiftedClock(offsetMs: number): Record<string, string> {
  const script = `
    const now = Date.now;
    Date.now = () => now() + ${Math.round(offsetMs)};
    globalThis.Date = new Proxy(Date, {
      construct: (target, args, subclass) => Reflect.construct(target, args.length ? args : [Date.now()], subclass),
    });`;
  return { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(script)}` };
}
