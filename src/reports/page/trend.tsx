import type { EChartsCoreOption } from 'echarts/core';
import type { VNode } from 'preact';
import { DAY, dayOf } from '../../model/time.ts';
import { yardstickChange, type ScoreRecord } from '../../model/trend.ts';
import { count, shortCommit } from '../../model/words.ts';
import { Chart, colour, tooltip } from './chart.tsx';
import { usePage } from './context.ts';
import { Card, Empty, number, Swatch } from './parts.tsx';

interface Point extends ScoreRecord {
  /** What changed in the way of measuring since the point before. */
  mark: string | undefined;
}

function axes(points: Point[], byTime: boolean): EChartsCoreOption {
  const axisLabel = { color: colour('muted'), hideOverlap: true };
  const lowest = Math.min(...points.map(({ value }) => value));
  const min = Math.max(0, Math.floor((lowest - 2) / 10) * 10);
  const across = byTime
    ? { type: 'time', axisLabel: { ...axisLabel, formatter: { year: '{yyyy}', month: '{MMM}', day: '{MMM} {d}' } } }
    : { type: 'category', boundaryGap: false, axisLabel, data: points.map(({ commit }) => shortCommit(commit)) };
  return {
    xAxis: { ...across, axisLine: { lineStyle: { color: colour('line') } }, axisTick: { show: false } },
    yAxis: [
      {
        min,
        max: 100,
        interval: (100 - min) / 5,
        axisLabel,
        splitLine: { lineStyle: { color: colour('line') } },
      },
      { min: 0, alignTicks: true, minInterval: 1, axisLabel, splitLine: { show: false } },
    ],
  };
}

function trendOption(points: Point[]): EChartsCoreOption {
  // Commits made within days of each other would crowd a time axis.
  const byTime = Date.parse(points.at(-1)!.date) - Date.parse(points[0]!.date) > 7 * DAY;
  const across = (index: number): string | number => (byTime ? points[index]!.date : index);
  const line = (field: 'value' | 'debt', name: string): object => ({
    type: 'line',
    color: colour(name),
    symbol: 'circle',
    symbolSize: 6,
    showSymbol: field === 'value' && points.length <= 40,
    data: points.map((point, index) => [across(index), point[field]]),
  });
  const markLine = {
    symbol: 'none',
    silent: true,
    lineStyle: { color: colour('muted'), type: 'dashed' },
    label: { color: colour('muted'), position: 'insideEndTop', formatter: '{b}' },
    data: points.flatMap(({ mark }, index) => (mark ? [{ name: mark, xAxis: across(index) }] : [])),
  };
  return {
    ...axes(points, byTime),
    grid: { left: 32, right: 48, top: 12, bottom: 26 },
    tooltip: tooltip((items: { dataIndex: number }[]) => {
      const { date, commit, grade, value, debt, mark } = points[items[0]!.dataIndex]!;
      return [`${dayOf(date)} · ${shortCommit(commit)}`, `Score ${value} (${grade})`, `Debt ${number(debt)}`, mark];
    }, 'axis'),
    series: [
      { ...line('value', 'accent'), lineStyle: { width: 2.5 }, areaStyle: { opacity: 0.1 }, markLine, z: 3 },
      { ...line('debt', 'debt'), lineStyle: { width: 1.5, type: [5, 4] }, yAxisIndex: 1 },
    ],
  };
}

export function Trend(): VNode {
  const { trend } = usePage().data;
  const points = trend.map((record, index) => ({
    ...record,
    mark: yardstickChange(trend[index - 1] ?? record, record),
  }));
  if (points.length < 2) {
    return (
      <Card title="Trend">
        <Empty>
          No earlier commit has a score yet. Run <code>entropy report --backfill</code> to sample the past.
        </Empty>
      </Card>
    );
  }
  const [first, last] = [points[0]!, points.at(-1)!];
  const marks = points.flatMap(({ mark, date }) => (mark ? [`; ${mark} on ${dayOf(date)}`] : []));
  const label = `Score from ${first.value} to ${last.value}, debt from ${first.debt} to ${last.debt}${marks.join('')}`;
  const note = (
    <span class="legend">
      <span>
        <Swatch category="accent" /> Score
      </span>
      <span>
        <Swatch category="debt" /> Debt, right axis
      </span>
      <span>
        {count(points.length, 'scan')} since {dayOf(first.date)}
      </span>
    </span>
  );
  return (
    <Card title="Trend" note={note}>
      <Chart class="trend" label={label} option={() => trendOption(points)} />
    </Card>
  );
}
