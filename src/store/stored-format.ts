import { z } from 'zod';
import { UserError, writtenByNewer } from '../model/errors.ts';

const KNOWN_VERSION = 1;

const versioned = z.object({ version: z.number() });

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The caller reports this as damage.
    return undefined;
  }
}

/**
 * Reads JSON that we stored, as `{ version, … }`. A newer version than ours is refused, so that it is never
 * overwritten. `where` names the place for the user, as in "gaps/1.json on the entropy-state branch".
 */
export function parseStored<Schema extends z.ZodType>(schema: Schema, text: string, where: string): z.output<Schema> {
  const value = parseJson(text);
  if ((versioned.safeParse(value).data?.version ?? 0) > KNOWN_VERSION) throw writtenByNewer(where);
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new UserError(`${where} is damaged. Restore an earlier version of it.`);
}
