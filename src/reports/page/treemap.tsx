import type { EChartsCoreOption } from 'echarts/core';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { WITHHELD } from '../score/summary.ts';
import { Chart, colour, tooltip } from './chart.tsx';
import { usePage } from './context.ts';
import { debtTree, opened, trailTo, type DebtNode } from './debt-tree.ts';
import { toHash } from './filter.ts';
import { Card, Empty, FilterLink, number, Swatch } from './parts.tsx';

/** More tiles than this in one folder are too small to see. */
const MOST_TILES = 150;
const TITLE = 'Where the debt is';

/** Shares of the debt on show. A folder above the first is split into groups, and one above the second into tiles. */
const GROUP_SHARE = 0.5;
const TILE_SHARE = 0.04;
/** A smaller tile has no room for a name. */
const LABEL_SHARE = 0.0055;

/** A tile has room for the last part of its name, and its tooltip for the path. `index.ts` alone would say nothing. */
function shortName(name: string): string {
  return name
    .split('/')
    .slice(/(^|\/)index\.\w+$/.test(name) ? -2 : -1)
    .join('/');
}

function toTile({ name, path, debt, category, children }: DebtNode): object {
  const itemStyle = { color: colour(category), borderRadius: 4 };
  return { name: children.length > 0 ? `${name}/` : name, path, value: debt, category, itemStyle };
}

/** One level of headings stays readable, where nested ones would not. */
function toGroups(folder: DebtNode): object[] {
  const limit = folder.debt * TILE_SHARE;
  return opened(folder, folder.debt * GROUP_SHARE)
    .slice(0, MOST_TILES)
    .map((node) => {
      if (node.children.length === 0 || node.debt <= limit) return toTile(node);
      const children = opened(node, limit)
        .slice(0, MOST_TILES)
        .map((child) => toTile({ ...child, name: shortName(child.name) }));
      return { ...toTile(node), children, itemStyle: { borderWidth: 2, gapWidth: 2 }, upperLabel: { show: true } };
    });
}

interface Tile {
  name: string;
  value: number;
  data: { path?: string; category?: string };
}

function treemapOption(folder: DebtNode): EChartsCoreOption {
  const series = {
    type: 'treemap',
    left: 0,
    right: 0,
    top: 0,
    bottom: 0,
    roam: false,
    nodeClick: false,
    breadcrumb: { show: false },
    childrenVisibleMin: 0,
    label: {
      position: 'insideTopLeft',
      color: colour('on-colour'),
      lineHeight: 16,
      padding: 5,
      fontSize: 11.5,
      ellipsis: '…',
      formatter: ({ name, value }: Tile) => (value < folder.debt * LABEL_SHARE ? '' : `${name}\n${number(value)}`),
    },
    upperLabel: {
      height: 24,
      padding: [0, 2],
      color: colour('text'),
      fontWeight: 600,
      formatter: ({ name }: Tile) => name,
    },
    itemStyle: { borderColor: colour('card'), gapWidth: 3 },
    data: toGroups(folder),
  };
  return {
    series: [series],
    tooltip: tooltip(({ data, value }: Tile) => [
      data.path,
      `Debt ${number(value)}`,
      data.category && `Mostly ${data.category}`,
    ]),
  };
}

export function Treemap(): VNode {
  const { data } = usePage();
  const root = useMemo(() => debtTree(data), [data]);
  const [path, setPath] = useState('');
  if (!root) {
    return (
      <Card title={TITLE} id="debt">
        <Empty>There is no debt to show.</Empty>
      </Card>
    );
  }
  const trail = trailTo(root, path);
  const folder = trail.at(-1)!;
  const open = (chosen: string): void => {
    if (trailTo(root, chosen).at(-1)!.children.length > 0) setPath(chosen);
    else location.hash = toHash({ path: chosen });
  };
  const legend = data.summary?.categories.filter(({ name }) => name !== WITHHELD);
  return (
    <Card title={TITLE} id="debt" note="Area is debt; colour is the category with the most. Choose a tile to open it.">
      <div class="toolbar">
        {trail.map((node) => (
          <button type="button" aria-current={node === folder} onClick={() => setPath(node.path)}>
            {node.name || data.name}
          </button>
        ))}
        <select aria-label="Open a file or folder" value="" onChange={(event) => open(event.currentTarget.value)}>
          <option value="">Open…</option>
          {folder.children.slice(0, MOST_TILES).map((child) => (
            <option value={child.path}>
              {child.name} ({number(child.debt)})
            </option>
          ))}
        </select>
        <span class="push">
          <FilterLink to={{ path: folder.path }}>Findings here</FilterLink>
        </span>
      </div>
      <Chart
        class="treemap"
        label={`Treemap of the debt in ${folder.path || data.name}`}
        option={() => treemapOption(folder)}
        onClick={(event) => open((event.data as Tile['data']).path ?? path)}
      />
      <p class="legend note">
        {legend?.map(({ name }) => (
          <span>
            <Swatch category={name} /> {name}
          </span>
        ))}
      </p>
    </Card>
  );
}
