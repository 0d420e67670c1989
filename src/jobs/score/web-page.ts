import { addressOf, webUrl } from '../../github/address.ts';
import { UserError } from '../../model/errors.ts';
import type { Repository } from '../../workspace/git.ts';

/** The repository's name and page on GitHub, or nothing when origin is elsewhere. It makes no request. */
export async function webPageOf(repository: Repository): Promise<{ name: string; url: string } | undefined> {
  try {
    const { owner, repo, baseUrl } = await addressOf(repository);
    return { name: `${owner}/${repo}`, url: `${webUrl(baseUrl)}/${owner}/${repo}` };
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
