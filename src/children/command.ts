// Stands between us and a repository's command, so that the command ends even when we are killed outright.
import { spawn } from 'node:child_process';
import { endWithParent } from '../workspace/process-group.ts';

endWithParent();
const command = JSON.parse(process.argv[2]!) as string | string[];
const child =
  typeof command === 'string'
    ? spawn(command, { shell: true, stdio: 'inherit' })
    : spawn(command[0]!, command.slice(1), { stdio: 'inherit' });
child.on('error', (error) => {
  console.error(error.message);
  process.exit(127);
});
child.on('exit', (code) => process.exit(code ?? 128));
