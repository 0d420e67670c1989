import { FORM_HEADINGS } from '../../../model/gaps/form.ts';
import { GAP_SEVERITIES } from '../../../model/gaps/severity.ts';
import { GAP_LABEL } from '../../../model/gaps/ticket.ts';
import { newFile, type InitStep } from '../step.ts';
import { workflowsStep } from './workflows.ts';

const ISSUE_FORM = `name: Harness gap
description: A failure that no test, rule or other check caught
labels: [${GAP_LABEL}]
body:
  - type: textarea
    id: symptom
    attributes:
      label: ${FORM_HEADINGS.symptom}
    validations:
      required: true
  - type: dropdown
    id: severity
    attributes:
      label: ${FORM_HEADINGS.severity}
      description: This sets the due dates for the fix and for its test case.
      options: [${GAP_SEVERITIES.join(', ')}]
  - type: input
    id: detected
    attributes:
      label: ${FORM_HEADINGS.detected}
      description: When it was noticed, if that was before today. The clocks run from then.
      placeholder: YYYY-MM-DD
  - type: textarea
    id: steps
    attributes:
      label: ${FORM_HEADINGS.steps}
      description: The test case is written from these.
  - type: textarea
    id: paths
    attributes:
      label: ${FORM_HEADINGS.paths}
      description: The files or folders concerned, one a line. They decide who is assigned.
  - type: textarea
    id: cause
    attributes:
      label: ${FORM_HEADINGS.cause}
      description: If you know it. It goes into the lesson.
`;

export const issueFormStep: InitStep = {
  name: 'issue-form',
  question: 'Add an issue form for harness gaps?',
  suggested: workflowsStep.suggested,
  plan: () => ({
    changes: [newFile('.github/ISSUE_TEMPLATE/harness-gap.yml', ISSUE_FORM)],
    next: [`Create the label ${GAP_LABEL} on GitHub, so that issues from the form are triaged at once.`],
  }),
};
