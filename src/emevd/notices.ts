// What `dump` and `show` tell the user about the layouts and names that they used.
import type { Context } from '../core/format.ts';
import type { EmevdSettings } from './format.ts';
import { variantOf } from './games.ts';
import { gamesByHeader } from './infer.ts';
import type { Schema } from './schema.ts';
import type { Script } from './script.ts';

const notedAsNameless = new WeakSet<Schema>();

/** `countRaw` tells how many of the script's instructions `schema` left untyped. */
export function noteSchema(
  { games, variant, links }: Pick<Script, 'games' | 'variant' | 'links'>,
  schema: Schema,
  countRaw: () => number,
  { settings, notice }: Context<EmevdSettings>,
): void {
  if (settings.game && variantOf(settings.game) !== variant) {
    notice(`--game is ${settings.game}, but the header has the form of ${variant}`);
  } else if (settings.game) {
    const linked = gamesByHeader(variant, links);
    if (!linked.includes(settings.game)) {
      notice(`--game is ${settings.game}, but the script links files of ${linked.join(' and ')}`);
    }
  }
  const rawCount = games.length > 1 ? countRaw() : 0;
  if (rawCount > 0) {
    const subject = rawCount === 1 ? '1 instruction stays' : `${rawCount} instructions stay`;
    notice(`${subject} raw, and the game may be ${games.join(' or ')}; name it with --game`);
  }
  if (settings.emedf?.length && schema.names.size === 0 && !notedAsNameless.has(schema)) {
    notedAsNameless.add(schema);
    notice(`no EMEDF given is for ${games.join(' or ')}, so such scripts have no names`);
  }
}
