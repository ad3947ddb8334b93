// Runs all four analyses on scripts whose instructions have been changed at random.
import { InputError } from '../../../src/core/errors.ts';
import { diffScript } from '../../../src/emevd/analysis/compare/diff.ts';
import { Merger } from '../../../src/emevd/analysis/compare/merge.ts';
import { undoRenumberings } from '../../../src/emevd/analysis/compare/renumbering.ts';
import { ScriptFile } from '../../../src/emevd/analysis/linking.ts';
import { findStates } from '../../../src/emevd/analysis/world/states.ts';
import { UseFinder } from '../../../src/emevd/analysis/xref/uses.ts';
import { readScript } from '../../../src/emevd/read.ts';
import { argumentBytes, withArgumentBytes } from '../../../src/emevd/script.ts';
import { writeBareScript } from '../../../src/emevd/write.ts';

/** Gives whole numbers below its argument, the same for the same seed. */
export function randomFrom(seed) {
  return (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
}

function damaged(instruction, other, random) {
  const bytes = new Uint8Array(argumentBytes(instruction));
  const upTo = (limit) => (random(16) === 0 ? 2 ** 31 - 1 - random(4) : random(limit));
  const substitution = {
    target: upTo(20),
    source: upTo(24),
    size: upTo(6),
    word: 0,
    order: 0,
  };
  const kinds = [
    () => [],
    () => [instruction, other],
    () => [other, instruction],
    () => [withArgumentBytes(instruction, bytes.fill(random(256), 0, 1))],
    () => [{ ...instruction, substitutions: other.substitutions }],
    () => [{ ...instruction, bank: other.bank, id: other.id }],
    () => [{ ...instruction, layer: 1 }],
    () => [{ ...instruction, substitutions: [...instruction.substitutions, substitution] }],
    () => [withArgumentBytes(instruction, bytes.subarray(0, random(bytes.length)))],
    () => [
      withArgumentBytes(
        instruction,
        bytes.fill([0, 1, 2, 0x80, 0xff][random(5)], random(8), random(12)),
      ),
    ],
  ];
  return kinds[random(kinds.length)]();
}

export async function versionOf(base, random) {
  const all = base.script.events.flatMap(({ instructions }) => instructions);
  const rate = Math.ceil(all.length / (1 + random(12)));
  const events = base.script.events.map(({ id, rest, instructions }) => ({
    id,
    rest,
    instructions: instructions.flatMap((each) =>
      random(rate) === 0 ? damaged(each, all[random(all.length)], random) : each,
    ),
  }));
  const script = await readScript(writeBareScript({ ...base.script, events }), base.dialect.game);
  const version = new ScriptFile(base.file, script, base.schema);
  version.links.push(...base.links);
  return version;
}

/** Throws whatever is not a clear refusal. */
export async function analyseDamaged(base, random) {
  const versions = [await versionOf(base, random), await versionOf(base, random)];
  const undone = versions.map((after) => undoRenumberings([{ before: base, after }]));
  const contributions = versions.map((file, at) => ({
    mod: String(at),
    file,
    events: file.script.events.map((event) => undone[at].get(event) ?? event),
  }));
  const subject = { file: base.file, base, contributions };
  const merger = new Merger();
  const jobs = [
    () => new UseFinder({}).find(versions[0]),
    () => findStates(versions[0], { flags: [], parts: undefined, notice: () => {} }),
    () => diffScript(base, versions[0], undone[0]),
    () => {
      merger.add(subject);
      writeBareScript(merger.merge(subject).script);
    },
  ];
  for (const job of jobs) {
    try {
      job();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
}
