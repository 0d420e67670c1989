/** A refactor cannot be made safely, or not as a maintainer would make it. The message is a sentence for the user. */
export class Refusal extends Error {
  override name = 'Refusal';
}

export function refuse(reason: string): never {
  throw new Refusal(reason);
}
