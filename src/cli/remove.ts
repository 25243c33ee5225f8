import type { Command } from 'commander';
import { formatCount } from '../core/errors.js';
import { outsideJob } from '../node/file-use.js';
import { loadModel, saveModel } from '../node/models.js';
import { indexOf } from '../classify/classifier.js';
import { type ExemplarOptions, checkExemplarPaths } from './index.js';
import { ID_FORMATS, changedModelOption, examples, jsonOption } from './options.js';
import { loadIds } from './posterior-files.js';
import { print, printJson } from './print.js';

async function run(modelPath: string, path: string, options: ExemplarOptions): Promise<void> {
  checkExemplarPaths(path, options);
  const model = outsideJob(() => loadModel(modelPath));
  const removed = model.remove(loadIds(path, indexOf(model)));
  await saveModel(options.output, model);
  const { size } = indexOf(model);
  if (options.json) printJson({ removed, rows: size });
  else
    print(
      `Removed ${formatCount(removed)} ${removed === 1 ? 'row' : 'rows'}. ${options.output} has ${formatCount(size)}`,
    );
}

export function define(program: Command): void {
  program
    .command('remove')
    .description('remove exemplars from a model; the others keep their ids')
    .argument('<model>')
    .argument('<ids>', ID_FORMATS)
    .addOption(changedModelOption())
    .addOption(jsonOption())
    .addHelpText('after', examples('seq 1000 1999 | earshot remove phones.earshot - -o phones.earshot'))
    .action(run);
}
