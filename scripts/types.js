// Writes dist/types: the declarations that src/index.ts leads to, and no others.
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import ts from 'typescript';

const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
const program = ts.createProgram(fileNames, { ...options, noEmit: false, noCheck: true });

/** Emits one file's declarations, then those of the files that they import. */
function declare(path, declared = new Set()) {
  if (declared.has(path)) return;
  declared.add(path);
  const write = (output, text) => {
    ts.sys.writeFile(output, text);
    for (const { fileName } of ts.preProcessFile(text).importedFiles) {
      if (fileName.startsWith('.')) imports.push(resolve(path, '..', fileName));
    }
  };
  const imports = [];
  program.emit(program.getSourceFile(path), write, undefined, true);
  for (const each of imports) declare(each, declared);
}

rmSync(options.outDir, { recursive: true, force: true });
declare(resolve('src/index.ts'));
