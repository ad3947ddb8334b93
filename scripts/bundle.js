// Bundles src/, because Node's loader costs more for each module than most of them take to run.
import { readFileSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';

/** The packages that are bundled in, since short jobs need them, with their licences. */
const INLINED = {
  commander: 'commander/LICENSE',
  '@assemblyscript/loader': 'assemblyscript/LICENSE',
  '@exodus/bytes': '@exodus/bytes/LICENSE',
  '@jest/diff-sequences': '@jest/diff-sequences/LICENSE',
  'stream-chain': 'stream-chain/LICENSE',
  'stream-json': 'stream-json/LICENSE',
};

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

const COMMON = {
  platform: 'node',
  external: Object.keys(dependencies),
  moduleTypes: { '.tsv': 'text' },
  checks: { ineffectiveDynamicImport: false, pluginTimings: false },
};

const library = {
  ...COMMON,
  input: 'src/index.ts',
  output: {
    dir: 'dist/library',
    cleanDir: true,
    format: 'esm',
    chunkFileNames: '[name].js',
    comments: false,
    // One wider character would make V8 hold the whole file as UTF-16, and parse it slower.
    charset: 'ascii',
    codeSplitting: { groups: [{ name: 'initial', tags: ['$initial'] }] },
  },
};

// Commander loads child_process, in 4 ms, for subcommands that are programs. We have none.
const withoutChildProcess = {
  name: 'without-child-process',
  transform: {
    filter: { id: /commander/ },
    handler: (code) => code.replace("require('node:child_process')", 'null'),
  },
};

const RESOLVE_URL =
  "const resolveUrl = (name) => require('node:url').pathToFileURL(require.resolve(name)).href;";

/** The command and its workers are CommonJS, which starts in half the time of ES modules. */
const program = (input, dir) => ({
  ...COMMON,
  input,
  plugins: [withoutChildProcess],
  transform: { define: { 'import.meta.resolve': 'resolveUrl' } },
  output: {
    dir,
    cleanDir: true,
    format: 'cjs',
    entryFileNames: '[name].cjs',
    chunkFileNames: '[name].cjs',
    comments: false,
    charset: 'ascii',
    intro: RESOLVE_URL,
  },
});

export async function bundle() {
  await build([
    library,
    program({ unspool: 'src/cli/main.ts' }, 'dist/command'),
    program({ worker: 'src/api/worker.ts' }, 'dist/worker'),
  ]);
  const licences = Object.entries(INLINED).map(
    ([name, path]) => `${name}\n\n${readFileSync(`node_modules/${path}`, 'utf8')}`,
  );
  writeFileSync('dist/inlined-licences.txt', licences.join('\n\n'));
}
