// A script to NDJSON. The kernel writes the lines; this keeps the right catalog in it, and
// supplies the fields of the script's own record.
import { toHex } from '../core/bytes.ts';
import type { Context, Source } from '../core/format.ts';
import { packCatalog, type Catalog } from './catalog.ts';
import { describeContainer, unwrap } from './container/dcx.ts';
import type { EmevdSettings } from './format.ts';
import type { Game } from './games.ts';
import { copyIn, startJob } from './kernel.ts';
import { describeLayout } from './layout.ts';
import { bankOf, builtInLayouts, idOf } from './layouts.ts';
import { noteSchema } from './notices.ts';
import { FORMAT_VERSION, type EmevdScriptRecord } from './records.ts';
import { scanScript, type Header } from './scan.ts';
import { loadSchema, type Schema } from './schema.ts';
import type { Container } from './script.ts';

interface DumpContext extends Context<EmevdSettings> {
  readonly write: (lines: Uint8Array) => void;
}

interface Vocabulary {
  readonly schema: Schema;
  readonly catalog: Catalog;
  readonly ownLayouts: EmevdScriptRecord['layouts'];
  /** What `scriptFields` gave last for each header. */
  readonly fields: WeakMap<Header, { readonly codec: string; readonly json: Uint8Array }>;
}

const vocabularies = new WeakMap<Schema, Vocabulary>();

/** What the kernel's catalog was made for. Nearly every script wants that of the one before. */
let loaded: (Vocabulary & { games: string; emedf: EmevdSettings['emedf'] }) | undefined;

export async function dump({ file, bytes }: Source, context: DumpContext): Promise<void> {
  const { game, emedf } = context.settings;
  const unwrapped = await unwrap(bytes);
  const { kernel, header, oddity } = scanScript(unwrapped, game);
  const games = header.games.join();
  if (loaded?.games !== games || loaded.emedf !== emedf) {
    const vocabulary = vocabularyOf(await loadSchema(header.games, emedf), header.games);
    loadCatalog(vocabulary.catalog);
    loaded = { ...vocabulary, games, emedf };
    // The catalog has taken the place of the scan's tables. Naming a game spares the inference.
    scanScript(unwrapped, header.games[0]);
  }

  const name = Buffer.from(JSON.stringify(file));
  const fields = scriptFields(header, describeContainer(unwrapped, header.variant), loaded);
  const [nameAt, fieldsAt] = [copyIn(kernel, name), copyIn(kernel, fields)];
  const output = kernel.startDump(nameAt, name.length, fieldsAt, fields.length);
  for (let size; (size = kernel.dumpSlice()) > 0;) {
    context.write(new Uint8Array(kernel.memory.buffer, output, size));
  }

  noteSchema(header, loaded.schema, () => kernel.countRaw(), context);
  if (oddity !== undefined) {
    context.notice(
      'the tables are laid out unusually: build will give the same events, but not the same bytes',
      { offset: oddity },
    );
  }
}

function vocabularyOf(schema: Schema, games: readonly Game[]): Vocabulary {
  let vocabulary = vocabularies.get(schema);
  if (!vocabulary) {
    vocabulary = {
      schema,
      catalog: packCatalog(schema),
      ownLayouts: listOwnLayouts(schema, games),
      fields: new WeakMap(),
    };
    vocabularies.set(schema, vocabulary);
  }
  return vocabulary;
}

/** The layouts that `build` could not know from the game alone. */
function listOwnLayouts({ layouts }: Schema, games: readonly Game[]): Vocabulary['ownLayouts'] {
  const builtIn = builtInLayouts(games);
  const own: EmevdScriptRecord['layouts'] = [];
  layouts.forEach((layout, code) => {
    const ours = builtIn.get(code);
    if (layout === ours) return;
    const types = describeLayout(layout);
    if (ours && describeLayout(ours) === types) return;
    own.push({ bank: bankOf(code), id: idOf(code), types });
  });
  return own.length > 0 ? own : null;
}

function loadCatalog({ bytes, count }: Catalog): void {
  const kernel = startJob();
  kernel.releaseKept();
  kernel.useCatalog(copyIn(kernel, bytes), count);
}

/** The JSON that follows `file` in the script's record. */
function scriptFields(
  header: Header,
  container: Container,
  { ownLayouts, fields }: Vocabulary,
): Uint8Array {
  const known = fields.get(header);
  if (known?.codec === container.codec && !container.header) return known.json;
  const isOpen = header.games.length > 1;
  const record: Omit<EmevdScriptRecord, 'type' | 'file'> = {
    version: FORMAT_VERSION,
    game: isOpen ? null : (header.games[0] as Game),
    candidates: isOpen ? [...header.games] : null,
    variant: header.variant,
    container: container.codec,
    dcxHeader: container.header ? toHex(container.header) : null,
    links: [...header.links],
    strings: header.strings ? toHex(header.strings) : null,
    legacyPadding: header.legacyPadding || null,
    layouts: ownLayouts,
  };
  const json = Buffer.from(`,${JSON.stringify(record).slice(1)}`);
  if (!container.header) fields.set(header, { codec: container.codec, json });
  return json;
}
