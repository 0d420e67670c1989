import { createHash } from 'node:crypto';
import { OUR_REPORT_MARK } from '../../workspace/roles.ts';
import type { ReportData } from './data.ts';

/** The page's built script and style sheet. */
export interface PageAssets {
  script: string;
  style: string;
}

/** Users' text reaches the page only as JSON, with no `<` in it that could end its element. */
export function renderReportHtml(data: ReportData, { script, style }: PageAssets): string {
  const scriptHash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; script-src 'sha256-${scriptHash}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'`;
  return `<!doctype html>
${OUR_REPORT_MARK}
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Quality report</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript. "entropy report --format markdown" gives a form that does not.</noscript>
<script type="application/json" id="report-data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}
