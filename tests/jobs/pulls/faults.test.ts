import { expect, test } from 'vitest';
import { createGitHub } from '../../../src/github/client.ts';
import type { Fault, LoggedRequest } from '../../support/github/server.ts';
import { visibleState } from '../../support/github/visible-state.ts';
import { hostShop, publishNight } from '../../support/publishing.ts';

const TONIGHT = ['a', 'c'];

test('a 502, a dropped reply and a kill at each write all end as a clean run does', async () => {
  // A second night that needs every kind of write: it refreshes a, closes b and opens c.
  const { hub, hosted, push } = await hostShop();
  await publishNight(hub, hosted, ['a', 'b']);
  push('main', { 'a.js': 'edited\n' });
  const faults = new Map<string, (request: LoggedRequest) => Fault | void>();
  hub.fault = (request) => (request.write ? faults.get(/copy-\d+/.exec(request.path)![0])?.(request) : undefined);
  const copy = (fault: (request: LoggedRequest) => Fault | void) => {
    const name = `copy-${faults.size}`;
    faults.set(name, fault);
    return Object.assign(hub.host(hosted, `acme/${name}`), { issues: structuredClone(hosted.issues) });
  };
  const finish = async (target: typeof hosted) => {
    await publishNight(hub, target, TONIGHT, { day: 1 });
    return visibleState(target);
  };

  const writes: unknown[] = [];
  const clean = await finish(copy(({ operation }) => void writes.push(operation)));
  expect(writes).toEqual([
    'git/push',
    'issues/update',
    'issues/update',
    'git/push',
    'pulls/create',
    'issues/add-labels',
    'pulls/request-reviewers',
    'git/push',
    'git/push',
    'issues/update',
  ]);

  const failEachWriteOnce = (fault: Fault) => {
    const seen = new Set<string>();
    let pushes = 0;
    return finish(
      copy(({ operation, path }) => {
        // A push that failed is made again only if it did not arrive.
        if (operation === 'git/push') return fault === '502' && pushes++ % 2 === 1 ? undefined : fault;
        return seen.has(path) ? undefined : (seen.add(path), fault);
      }),
    );
  };
  const killAfterWrite = async (last: number) => {
    let count = 0;
    const target = copy(() => void count++);
    // From that write on the run can send nothing, which is all that GitHub sees of a kill.
    const token = async () => (count > last ? Promise.reject(new Error('killed')) : hub.account().token);
    const github = createGitHub({ owner: target.owner, repo: target.name, baseUrl: hub.apiUrl, token });
    await publishNight(hub, target, TONIGHT, { day: 1, github }).catch((error) => expect(error.message).toBe('killed'));
    expect(count).toBe(last + 1);
    return finish(target);
  };
  const ends = [
    failEachWriteOnce('502'),
    failEachWriteOnce('drop'),
    ...writes.map((_, index) => killAfterWrite(index)),
  ];
  for (const end of await Promise.all(ends)) expect(end).toEqual(clean);
});
