import { useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { countOf, formatDate, formatTime } from '../ui/format';
import { axisTop } from './axis';
import type { Statistics } from './use-statistics';

const BAR_SHARE = 0.72;
const compactNumbers = new Intl.NumberFormat(undefined, { notation: 'compact' });
const LONGEST_DAYS_WITHOUT_YEAR = 180;
const TICK_FORMATS = {
  month: new Intl.DateTimeFormat(undefined, { month: 'short', year: 'numeric' }),
  day: new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' }),
  hour: new Intl.DateTimeFormat(undefined, { weekday: 'short', hour: 'numeric' }),
};

interface SeriesChartProps {
  series: Statistics['series'];
  interval: 'hour' | 'day';
}

/** Drawn in percentages, so that it fits any width without being measured. */
export function SeriesChart({ series, interval }: SeriesChartProps): ReactNode {
  const [pointed, setPointed] = useState<number>();
  const lastIndex = series.length - 1;
  const highest = Math.max(0, ...series.map(({ clicks }) => clicks));
  const top = axisTop(highest);
  const slot = 100 / series.length;
  const current = Math.min(pointed ?? series.findLastIndex(({ clicks }) => clicks === highest), lastIndex);
  const point = series[current];
  if (!point) return null;

  const when = (interval === 'hour' ? formatTime : formatDate)(point.start);
  const ticks = TICK_FORMATS[series.length > LONGEST_DAYS_WITHOUT_YEAR ? 'month' : interval];
  const reading = `${when}: ${countOf(point.clicks, 'click')}`;
  const pointAt = (index: number): void => setPointed(Math.max(0, Math.min(index, lastIndex)));

  function followPointer({ clientX, currentTarget }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    pointAt(Math.floor(((clientX - left) / width) * series.length));
  }

  function followKeys(event: KeyboardEvent): void {
    const index = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: lastIndex }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    pointAt(index);
  }

  return (
    <div className="chart">
      <p className="reading" aria-hidden>
        {pointed !== undefined
          ? reading
          : highest > 0
            ? `Busiest ${interval}, ${reading}`
            : 'No clicks in this range'}
      </p>
      <div className="y-axis" aria-hidden>
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{compactNumbers.format(value)}</span>
        ))}
      </div>
      <div
        className="plot"
        tabIndex={0}
        role="slider"
        aria-label={`Clicks by ${interval}`}
        aria-valuemin={0}
        aria-valuemax={lastIndex}
        aria-valuenow={current}
        aria-valuetext={reading}
        onKeyDown={followKeys}
        onPointerDown={followPointer}
        onPointerMove={followPointer}
        onPointerLeave={({ pointerType }) => {
          // A finger leaves as soon as it is lifted, which is when the figure is read.
          if (pointerType === 'mouse') setPointed(undefined);
        }}
        onBlur={() => setPointed(undefined)}
      >
        <svg aria-hidden>
          {['0%', '50%', '100%'].map((y) => (
            <line key={y} x1="0" x2="100%" y1={y} y2={y} />
          ))}
          {pointed !== undefined && (
            <rect className="pointed" x={`${current * slot}%`} width={`${slot}%`} height="100%" />
          )}
          {series.map(({ start, clicks }, index) => {
            const height = Math.max(1, (100 * clicks) / top);
            const x = (index + (1 - BAR_SHARE) / 2) * slot;
            return (
              clicks > 0 && (
                <rect
                  key={start}
                  x={`${x}%`}
                  y={`${100 - height}%`}
                  width={`${BAR_SHARE * slot}%`}
                  height={`${height}%`}
                  rx={2}
                />
              )
            );
          })}
        </svg>
      </div>
      <div className="x-axis" aria-hidden>
        {[series[0], series[Math.round(lastIndex / 2)], series[lastIndex]].map((tick, index) => (
          <span key={index}>{tick && ticks.format(new Date(tick.start))}</span>
        ))}
      </div>
    </div>
  );
}
