import { translate } from 'earshot/parallel';
import { Translator, train } from 'earshot/translation';
import { madeUpCalls } from '../../made-up-calls.js';
import { byId, download, nameFile, onFile, onTyping, reporting } from './dom.js';

const ALERT = 'post-error';

let translator: Translator;
let running: AbortController | undefined;

function update(): Promise<void> {
  running?.abort();
  const { signal } = (running = new AbortController());
  return reporting(ALERT, async () => {
    const lines = await translate(translator, byId('heard').value.split('\n'), { running: true, signal });
    byId('restored').value = lines.join('\n');
  });
}

export function startPostProcessing(): void {
  ({ translator } = train({ ...madeUpCalls(400), rounds: 0 }));
  nameFile('model', 'the example');
  onTyping('heard', update);
  onFile('model', ALERT, (bytes, name) => {
    translator = Translator.fromBytes(bytes);
    nameFile('model', name);
    void update();
  });
  byId('download-restored').addEventListener('click', () =>
    download('restored.txt', [byId('restored').value]),
  );
  void update();
}
