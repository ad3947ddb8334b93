// Runs the `sh` and `js` blocks of the manual, as a user would in a clone. An example that needs
// the user's own files is a `text` block. An `mml` block is saved as tune.mml, and must build.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { COMMAND, corpus, listFiles, ROOT, scratch } from '../support/cli.js';

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const isMissing = (program) => spawnSync(program, ['--version']).error !== undefined;

const PAGES = [
  'README.md',
  'docs/library.md',
  'docs/mml.md',
  'docs/guides/composing.md',
  'docs/guides/event-scripts.md',
  'docs/guides/script-questions.md',
  'docs/guides/septentrion.md',
  'docs/guides/soundtracks.md',
];

/** A folder with the samples, in which `unspool` is a command and a package. */
function clone() {
  // The link stands above the folder, since some versions of Node list what is behind a link.
  const parent = scratch();
  const folder = join(parent, 'clone');
  cpSync(corpus(), join(folder, 'corpora'), { recursive: true });
  mkdirSync(join(parent, 'node_modules'));
  symlinkSync(ROOT, join(parent, 'node_modules/unspool'), 'junction');
  return folder;
}

function run({ language, code }, cwd) {
  const define = `unspool() { "$NODE" "$UNSPOOL" "$@"; }\n`;
  const env = {
    ...process.env,
    NODE: process.execPath,
    UNSPOOL: COMMAND,
    CODE: code,
    UNSPOOL_EMEDF: undefined,
  };
  const shell = (script) => ['bash', '-euo', 'pipefail', '-c', define + script];
  const [program, ...args] = {
    sh: shell(code),
    mml: shell('printf %s "$CODE" > tune.mml; unspool build tune.mml -o built --force'),
    js: [process.execPath, '--input-type=module', '-e', code],
  }[language];
  return spawnSync(program, args, { cwd, env, encoding: 'utf8' });
}

describe.each(PAGES)('%s', (page) => {
  const blocks = read(page).matchAll(/```(?<language>sh|js|mml)\n(?<code>.*?)```/gs);
  const examples = Array.from(blocks, ({ groups }) => groups);
  const needsDuckDb = ({ code }) => /\bduckdb\b/.test(code);
  const needsJq = examples.some(({ code }) => /\bjq\b/.test(code));
  const cannotRun = isMissing('bash') || (needsJq && isMissing('jq'));

  // In order and in one folder, since an example may use what the one before it wrote.
  function runInOrder(chosen) {
    const folder = clone();
    expect(chosen).not.toEqual([]);
    for (const example of chosen) {
      const before = listFiles(folder).length;
      const { status, stdout, stderr } = run(example, folder);
      expect(status, `${example.code}${stderr}`).toBe(0);
      expect(stdout !== '' || listFiles(folder).length > before, example.code).toBe(true);
    }
  }

  test.skipIf(cannotRun)('each example prints or writes something', () => {
    runInOrder(examples.filter((example) => !needsDuckDb(example)));
  });

  if (examples.some(needsDuckDb)) {
    test.skipIf(cannotRun || isMissing('duckdb'))('so do those that use DuckDB', () => {
      runInOrder(examples.slice(0, examples.findLastIndex(needsDuckDb) + 1));
    });
  }
});

test('every link between pages leads to a file', () => {
  const pages = [
    'README.md',
    'CONTRIBUTING.md',
    ...listFiles(join(ROOT, 'docs')).map((path) => `docs/${path}`),
  ];
  const broken = pages
    .filter((page) => page.endsWith('.md'))
    .flatMap((page) =>
      [...read(page).matchAll(/\]\((?!http)([\w./-]+\.\w+)/g)]
        .filter(([, target]) => !existsSync(join(ROOT, dirname(page), target)))
        .map(([, target]) => `${page}: ${target}`),
    );
  expect(broken).toEqual([]);
});
