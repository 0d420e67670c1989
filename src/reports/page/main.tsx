import { render } from 'preact';
import type { ReportData } from '../html/data.ts';
import { App } from './app.tsx';

const data = JSON.parse(document.querySelector('#report-data')!.textContent!) as ReportData;
document.title = `${data.name}: quality report`;
render(<App data={data} />, document.body.appendChild(document.createElement('div')));
