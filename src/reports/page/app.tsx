import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { dayOf } from '../../model/time.ts';
import type { ReportData } from '../html/data.ts';
import { PageContext, usePage, type Theme } from './context.ts';
import { Findings } from './findings.tsx';
import { Gaps } from './gaps.tsx';
import { GradeGrid, Scopes } from './grades.tsx';
import { LayerGraph } from './layer-graph.tsx';
import { Categories, Fixes, Headline, Incomplete } from './overview.tsx';
import { CommitLink } from './parts.tsx';
import { Hotspots, Spreading } from './spread.tsx';
import { Treemap } from './treemap.tsx';
import { Trend } from './trend.tsx';

const SECTIONS = { Overview: 'overview', Debt: 'debt', Spread: 'spread', Gaps: 'gaps', Findings: 'findings' };

/** Follows the system until the reader chooses. */
function useTheme(): [Theme, (theme: Theme) => void] {
  const system = useMemo(() => matchMedia('(prefers-color-scheme: dark)'), []);
  const ofSystem = (): Theme => (system.matches ? 'dark' : 'light');
  const [theme, setTheme] = useState(ofSystem);
  useEffect(() => system.addEventListener('change', () => setTheme(ofSystem())), []);
  // Before the children render, since charts read their colours from the style sheet.
  document.documentElement.dataset['theme'] = theme;
  return [theme, setTheme];
}

function Header({ onTheme }: { onTheme(theme: Theme): void }): VNode {
  const { data, theme } = usePage();
  const other = theme === 'dark' ? 'light' : 'dark';
  const sections = Object.entries(SECTIONS).filter(([, id]) => data.summary || !['debt', 'spread'].includes(id));
  return (
    <header>
      <div class="bar">
        <span class="brand">entropy</span>
        <nav aria-label="Sections">
          {sections.map(([name, id]) => (
            <a href={`#${id}`}>{name}</a>
          ))}
        </nav>
        <button type="button" aria-label={`Switch to the ${other} theme`} onClick={() => onTheme(other)}>
          <span class="theme-icon" />
        </button>
      </div>
    </header>
  );
}

function Title(): VNode {
  const { name, commit, edited } = usePage().data;
  return (
    <div class="title" id="overview">
      <h1>{name}</h1>
      <p class="muted">
        <CommitLink commit={commit.id} /> · {dayOf(commit.date)}
        {edited && ' · with uncommitted changes'}
      </p>
    </div>
  );
}

function Body(): VNode {
  const { summary, grid, graph } = usePage().data;
  if (!summary || !grid) return <Incomplete />;
  return (
    <>
      <div class="row lead">
        <Headline summary={summary} />
        <Trend />
      </div>
      <div class="row">
        <Fixes summary={summary} />
        <Categories summary={summary} />
      </div>
      <Treemap />
      <GradeGrid grid={grid} />
      <div class="row">
        <LayerGraph graph={graph} />
        <Scopes summary={summary} />
      </div>
      <div class="row" id="spread">
        <Spreading spread={summary.spread} />
        <Hotspots hotspots={summary.hotspots} />
      </div>
    </>
  );
}

export function App({ data }: { data: ReportData }): VNode {
  const [theme, setTheme] = useTheme();
  const page = useMemo(() => ({ data, theme }), [data, theme]);
  return (
    <PageContext.Provider value={page}>
      <Header onTheme={setTheme} />
      <main>
        <Title />
        <Body />
        <Gaps summary={data.gaps} />
        <Findings />
      </main>
      <footer class="muted">
        entropy {data.version}
        {data.summary && ` · formula ${data.summary.score.formula}`} · This file works offline and sends nothing.
      </footer>
    </PageContext.Provider>
  );
}
