import type { Gap } from '../../model/gaps/gap.ts';
import { severityOfLabel, type GapSeverity } from '../../model/gaps/severity.ts';
import { isPauseLabel } from '../../model/gaps/sla.ts';
import { PAUSE_LABEL, severityLabel } from '../../model/gaps/ticket.ts';
import type { PlannedUpdate } from './desk.ts';

/** What a person does on GitHub with labels and buttons. */
export interface GapEdit {
  severity?: GapSeverity;
  paused?: boolean;
  assign?: string[];
  state?: 'open' | 'not_planned';
}

export function planEdit({ ticket }: Gap, { severity, paused, assign = [], state }: GapEdit): PlannedUpdate {
  const wanted = [...(severity ? [severityLabel(severity)] : []), ...(paused ? [PAUSE_LABEL] : [])];
  const isReplaced = (label: string): boolean =>
    (severity !== undefined && severityOfLabel(label) !== undefined) || (paused === false && isPauseLabel(label));
  const did = [
    severity && `severity set to ${severity}`,
    paused !== undefined && (paused ? 'clocks paused' : 'clocks resumed'),
    assign.length > 0 && `assigned to ${assign.join(', ')}`,
    state && (state === 'open' ? 'reopened' : 'closed as not planned'),
  ];
  return {
    ticket,
    addLabels: wanted.filter((label) => !ticket.labels.includes(label)),
    removeLabels: ticket.labels.filter((label) => isReplaced(label) && !wanted.includes(label)),
    assign: assign.map((login) => login.replace(/^@/, '')),
    state,
    did: did.filter((what) => typeof what === 'string'),
  };
}
