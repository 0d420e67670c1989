import type { GitHub } from '../github/client.ts';
import type { Repository } from '../workspace/git.ts';

/** Loads Octokit only for a command that was told to use GitHub. */
export async function connect(repository: Repository): Promise<GitHub> {
  return (await import('../github/client.ts')).connectGitHub(repository);
}
