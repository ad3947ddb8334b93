// Reads an emevd.script record.
import { InputError } from '../../core/errors.ts';
import {
  asArray,
  asBoolean,
  asChoice,
  asHexBytes,
  asInteger,
  asObject,
  asString,
  checkVersion,
  isAbsent,
  refuseUnknownKeys,
  wrongField,
  type InputRecord,
} from '../../core/fields.ts';
import { hasEnding } from '../../core/format.ts';
import { isDeflateHeader } from '../container/dcx.ts';
import { GAMES, VARIANTS, variantOf, type Game } from '../games.ts';
import { parseLayout } from '../layout.ts';
import { LAST_TYPED_NUMBER, builtInLayouts, opcode, type Layouts } from '../layouts.ts';
import { MOST_LINKS, isValidLink } from '../links.ts';
import { FORMAT_VERSION } from '../records.ts';
import { CODECS, type Container, type Script } from '../script.ts';

export interface Header extends Omit<Script, 'events'> {
  readonly layouts: Layouts;
}

const KEYS = new Set([
  ...['type', 'file', 'version', 'game', 'candidates', 'variant', 'container', 'dcxHeader'],
  ...['links', 'strings', 'legacyPadding', 'layouts'],
]);
const LAYOUT_KEYS = new Set(['bank', 'id', 'types']);

export function readHeader(record: InputRecord): Header {
  checkVersion(record.version ?? FORMAT_VERSION, FORMAT_VERSION);
  refuseUnknownKeys(record, KEYS);
  const games = readGames(record);
  const variant = asChoice(record.variant ?? variantOf(games[0] as Game), 'variant', VARIANTS);
  const legacyPadding = asBoolean(record.legacyPadding ?? false, 'legacyPadding');
  if (legacyPadding && variant !== 'dark-souls-1') {
    throw new InputError('legacyPadding is only for the dark-souls-1 variant');
  }
  return {
    games,
    variant,
    container: readContainer(record),
    links: readLinks(record.links ?? []),
    strings: isAbsent(record.strings) ? undefined : asHexBytes(record.strings, 'strings'),
    legacyPadding,
    layouts: readLayouts(record.layouts ?? [], builtInLayouts(games)),
  };
}

function readGames({ game, candidates }: InputRecord): readonly Game[] {
  if (!isAbsent(game) || isAbsent(candidates)) return [asChoice(game, 'game', GAMES)];
  const named = asArray(candidates, 'candidates').map((each) =>
    asChoice(each, 'a candidate', GAMES),
  );
  if (named.length === 0) throw wrongField('candidates', 'at least one game', candidates);
  return GAMES.filter((each) => named.includes(each));
}

function readContainer({ file, container, dcxHeader }: InputRecord): Container {
  const codec = asChoice(
    container ?? (hasEnding(file, ['.dcx']) ? 'DFLT' : 'none'),
    'container',
    CODECS,
  );
  if (isAbsent(dcxHeader)) return { codec };
  const header = asHexBytes(dcxHeader, 'dcxHeader');
  if (isDeflateHeader(header)) return { codec, header };
  throw wrongField('dcxHeader', 'a DFLT header of 76 bytes', dcxHeader);
}

function readLinks(value: unknown): string[] {
  const links = asArray(value, 'links');
  if (links.length > MOST_LINKS) throw new InputError(`more than ${MOST_LINKS} links`);
  return links.map((link) => {
    if (typeof link === 'string' && isValidLink(link)) return link;
    throw wrongField('a link', 'a path of up to 1,024 characters', link);
  });
}

function readLayouts(value: unknown, builtIn: Layouts): Layouts {
  const entries = asArray(value, 'layouts');
  if (entries.length === 0) return builtIn;
  const layouts = new Map(builtIn);
  for (const entry of entries) {
    const fields = asObject(entry, 'a layout');
    refuseUnknownKeys(fields, LAYOUT_KEYS);
    const bank = asInteger(fields.bank, "a layout's bank", 0, LAST_TYPED_NUMBER);
    const id = asInteger(fields.id, "a layout's id", 0, LAST_TYPED_NUMBER);
    layouts.set(opcode(bank, id), parseLayout(asString(fields.types, "a layout's types")));
  }
  return layouts;
}
