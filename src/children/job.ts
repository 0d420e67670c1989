// One scheduled job. The daemon or worker that started it answers for tokens and the rate budget.
import { createBirpc } from 'birpc';
import type { Performer, Supervisor } from '../scheduler/job/job.ts';
import { performJob } from '../scheduler/job/perform.ts';
import { endWithParent } from '../workspace/process-group.ts';

endWithParent();
const supervisor: Supervisor = createBirpc<Supervisor, Performer>(
  { perform: (order) => performJob(order, supervisor) },
  {
    post: (message) => process.send!(message),
    on: (listener) => process.on('message', listener),
    eventNames: ['progress', 'warn'],
    timeout: -1,
  },
);
