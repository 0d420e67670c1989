import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { ReportData } from '../html/data.ts';

export type Theme = 'light' | 'dark';

interface Page {
  data: ReportData;
  theme: Theme;
}

export const PageContext = createContext<Page | undefined>(undefined);

export const usePage = (): Page => useContext(PageContext)!;
