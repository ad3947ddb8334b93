import { buildRecords, dump } from 'unspool';
import { scratch } from './measure.js';

/** A mod that adds 1 to the first argument of every `bank:id`. */
export async function makeMod(scripts, bank, id) {
  async function* edited() {
    for await (const record of dump(scripts)) {
      if (record.bank === bank && record.id === id && record.args) record.args[0]++;
      yield record;
    }
  }
  const output = scratch();
  for await (const built of buildRecords(edited(), { output })) void built;
  return output;
}
