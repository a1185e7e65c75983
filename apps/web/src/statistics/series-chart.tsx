import './series-chart.css';
import { useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { countOf, formatDate, formatTime } from '../ui/format';
import { axisTop } from './axis';
import type { Interval } from './ranges';
import type { Statistics } from './use-statistics';

const BAR_SHARE = 0.72;
const compactNumbers = new Intl.NumberFormat(undefined, { notation: 'compact' });
const months = new Intl.DateTimeFormat(undefined, { month: 'short', year: 'numeric' });
const days = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const hours = new Intl.DateTimeFormat(undefined, { weekday: 'short', hour: 'numeric' });

/** How an interval's start is written on the axis, and in the reading of one bar. */
const FORMATS: Record<Interval, { ticks: Intl.DateTimeFormat; nameOf: (start: string) => string }> = {
  hour: { ticks: hours, nameOf: formatTime },
  day: { ticks: days, nameOf: formatDate },
  week: { ticks: months, nameOf: (start) => `From ${formatDate(start)}` },
  month: { ticks: months, nameOf: (start) => months.format(new Date(start)) },
};

interface SeriesChartProps {
  series: Statistics['series'];
  interval: Interval;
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

  const { ticks, nameOf } = FORMATS[interval];
  const visitors = point.visitors > 0 ? `, ${countOf(point.visitors, 'visitor')}` : '';
  const reading = `${nameOf(point.start)}: ${countOf(point.clicks, 'click')}${visitors}`;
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
      <p className="legend" aria-hidden>
        <span className="clicks">Clicks</span> <span className="visitors">Visitors</span>
      </p>
      <p className="reading" aria-hidden>
        {pointed !== undefined
          ? reading
          : highest > 0
            ? `Busiest ${interval} · ${reading}`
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
          {(['clicks', 'visitors'] as const).map((figure) => (
            <Bars key={figure} className={figure} values={series.map((each) => each[figure] / top)} />
          ))}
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

/** `values` are shares of the chart's height. */
function Bars({ className, values }: { className: string; values: number[] }): ReactNode {
  const slot = 100 / values.length;
  return (
    <g className={className}>
      {values.map((value, index) => {
        const height = Math.max(1, 100 * value);
        const x = (index + (1 - BAR_SHARE) / 2) * slot;
        return (
          value > 0 && (
            <rect
              key={index}
              x={`${x}%`}
              y={`${100 - height}%`}
              width={`${BAR_SHARE * slot}%`}
              height={`${height}%`}
              rx={2}
            />
          )
        );
      })}
    </g>
  );
}
