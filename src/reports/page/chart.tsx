import { LineChart, TreemapChart } from 'echarts/charts';
import { GridSimpleComponent, MarkLineComponent, TooltipComponent } from 'echarts/components';
import { init, use, type ECElementEvent, type EChartsCoreOption } from 'echarts/core';
import { SVGRenderer } from 'echarts/renderers';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { usePage } from './context.ts';

use([LineChart, TreemapChart, GridSimpleComponent, MarkLineComponent, TooltipComponent, SVGRenderer]);

/** A colour of the present theme. */
export function colour(name: string): string {
  const style = getComputedStyle(document.documentElement);
  return style.getPropertyValue(`--${name}`).trim() || style.getPropertyValue('--other').trim();
}

/** The library takes a string for HTML, so a tooltip's lines are given as an element. */
export function tooltip<Item>(linesOf: (item: Item) => (string | undefined)[], trigger = 'item'): object {
  const formatter = (item: Item): HTMLElement => {
    const element = document.createElement('div');
    element.className = 'tooltip';
    element.textContent = linesOf(item).filter(Boolean).join('\n');
    return element;
  };
  return { trigger, formatter, confine: true, backgroundColor: colour('card'), borderColor: colour('line') };
}

interface ChartProps {
  /** What a screen reader says in its place. */
  label: string;
  class: string;
  /** The chart is drawn again when this function or the theme changes. */
  option(): EChartsCoreOption;
  onClick?(event: ECElementEvent): void;
}

export function Chart({ label, class: name, option, onClick }: ChartProps): VNode {
  const { theme } = usePage();
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const chart = init(holder.current, undefined, { renderer: 'svg' });
    const textStyle = { fontFamily: getComputedStyle(document.body).fontFamily };
    chart.setOption({ animation: false, useUTC: true, textStyle, ...option() });
    if (onClick) chart.on('click', onClick);
    const observer = new ResizeObserver(() => chart.resize());
    observer.observe(holder.current!);
    return () => {
      observer.disconnect();
      chart.dispose();
    };
  }, [option, theme]);
  return <div ref={holder} class={`chart ${name}`} role="img" aria-label={label} />;
}
