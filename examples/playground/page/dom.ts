// Users' text enters the page only through these, as text nodes.

export function byId<T extends HTMLElement = HTMLInputElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children) made.append(child);
  return made;
}

export function tableRow(cells: (Node | string)[], numbers: number[]): HTMLElement {
  return element(
    'tr',
    '',
    ...cells.map((cell, i) => element('td', numbers.includes(i) ? 'number' : '', cell)),
  );
}

export function showFigures(id: string, figures: Record<string, string | undefined>): void {
  const given = Object.entries(figures).filter(([, value]) => value !== undefined);
  byId(id).replaceChildren(
    ...given.map(([name, value]) => element('div', '', element('dt', '', name), element('dd', '', value!))),
  );
}

/** Runs `action`, and shows the message of whatever it throws in the alert `id`. */
export async function reporting(id: string, action: () => unknown, place = ''): Promise<void> {
  byId(id).textContent = '';
  try {
    await action();
  } catch (error) {
    if ((error as Error).name !== 'AbortError') byId(id).textContent = place + (error as Error).message;
  }
}

export function nameFile(id: string, name: string): void {
  byId(id).previousElementSibling!.textContent = name;
}

/** Calls `use` on a file that is chosen in the input `id`, or dropped on it or on `zones`. */
export function onFile(
  id: string,
  alert: string,
  use: (bytes: Uint8Array, name: string) => void,
  ...zones: HTMLElement[]
): void {
  const input = byId(id);
  const open = async (file?: File): Promise<void> => {
    if (file)
      await reporting(
        alert,
        async () => use(new Uint8Array(await file.arrayBuffer()), file.name),
        `${file.name}: `,
      );
    input.value = '';
  };
  input.addEventListener('change', () => open(input.files?.[0]));
  for (const zone of [input.parentElement!, ...zones]) {
    for (const type of ['dragover', 'dragleave', 'drop'])
      zone.addEventListener(type, () => zone.classList.toggle('over', type === 'dragover'));
    zone.addEventListener('drop', (event) => open(event.dataTransfer?.files[0]));
  }
}

export function percent(fraction: number): string {
  return `${(100 * fraction).toFixed(1)}%`;
}

export function whole(value: number): string {
  return Math.round(value).toLocaleString('en-US');
}

export function download(name: string, lines: readonly string[]): void {
  const href = URL.createObjectURL(
    new Blob(
      lines.map((line) => `${line}\n`),
      { type: 'text/plain' },
    ),
  );
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Calls `use` when typing in the field `id` pauses. */
export function onTyping(id: string, use: () => void): void {
  let timer: ReturnType<typeof setTimeout>;
  byId(id).addEventListener('input', () => {
    clearTimeout(timer);
    timer = setTimeout(use, 200);
  });
}
