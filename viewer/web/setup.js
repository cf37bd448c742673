// The form that describes an election.

import { byId, element, embedded, setText } from './dom.js';

/** What a run has where its URL says nothing. */
export const defaults = {
  algorithm: 'franklin', topology: 'ring:12', ids: '', schedule: 'random',
  initiators: 'all', winner: 'min', ports: 'oriented', seed: '1', columns: '',
};

/** @typedef {typeof defaults} Settings */

/** @type {Record<string, {kind: string, size: string, unit: string}>} */
const generators = {
  ring: { kind: 'ring', size: '12', unit: 'Nodes' },
  tree: { kind: 'tree', size: '15', unit: 'Nodes' },
  line: { kind: 'tree', size: '7', unit: 'Nodes' },
  star: { kind: 'tree', size: '9', unit: 'Nodes' },
  complete: { kind: 'complete', size: '7', unit: 'Nodes' },
  chordal: { kind: 'chordal', size: '12', unit: 'Nodes' },
  hypercube: { kind: 'hypercube', size: '3', unit: 'Dimensions' },
  torus: { kind: 'torus', size: '4x6', unit: 'Rows x columns' },
  random: { kind: 'general', size: '16,24', unit: 'Nodes,links' },
};

const FILE = 'file';
const algorithms = /** @type {{name: string, network: string}[]} */ (embedded());
const form = byId('setup', HTMLFormElement);
const generator = byId('kind', HTMLSelectElement);
const size = byId('size', HTMLInputElement);
const fileOption = element('option', { value: FILE, hidden: true });

/** @param {string} name */
function field(name) {
  return /** @type {HTMLInputElement | HTMLSelectElement | null} */ (form.elements.namedItem(name));
}

function fillMenus() {
  const groups = [...new Set(algorithms.map(({ network }) => network))].map((kind) =>
    element('optgroup', { label: kind === 'general' ? 'any network' : kind },
      ...algorithms.filter(({ network }) => network === kind).map(({ name }) => new Option(name))));
  field('algorithm')?.append(new Option('auto (the cheapest)', 'auto'), ...groups);
  generator.append(...Object.keys(generators).map((name) => new Option(name)), fileOption);
}

/**
 * @param {Settings} settings
 * @param {boolean} fromFile Whether the topology is the name of a file.
 */
export function showSettings(settings, fromFile) {
  for (const [name, value] of Object.entries(settings)) {
    const input = field(name);
    // A URL may hold more than the menu offers, such as a list of initiators.
    if (input instanceof HTMLSelectElement && ![...input.options].some((option) => option.value === value)) {
      input.add(new Option(value));
    }
    if (input) input.value = value;
  }
  const [name, sizes = ''] = settings.topology.split(':');
  Object.assign(fileOption, { hidden: !fromFile, text: fromFile ? settings.topology : '' });
  generator.value = fromFile ? FILE : name;
  size.value = fromFile ? settings.columns : sizes;
  size.placeholder = fromFile ? 'from,to' : '';
  setText('size-name', fromFile ? 'Columns' : (generators[name]?.unit ?? 'Size'));
  byId('size-field').hidden = fromFile && !/\.(csv|tsv|txt)(\.gz)?$/i.test(settings.topology);
}

/**
 * Returns the settings after one change. The algorithm and the network follow each other, so
 * that a pair from the menus fits.
 * @param {Settings} before
 * @param {EventTarget | null} changed
 * @returns {Settings}
 */
function afterChange(before, changed) {
  const settings = { ...before, .../** @type {Partial<Settings>} */ (Object.fromEntries(new FormData(form))) };
  const needed = algorithms.find(({ name }) => name === settings.algorithm)?.network ?? 'general';
  const fits = needed === 'general' || needed === generators[generator.value]?.kind;
  if (generator.value === FILE) return { ...settings, columns: size.value };
  if (changed === size) settings.topology = `${generator.value}:${size.value.trim()}`;
  if (changed === generator) settings.topology = `${generator.value}:${generators[generator.value].size}`;
  if (changed === generator && !fits) settings.algorithm = 'auto';
  if (changed === field('algorithm') && !fits) settings.topology = `${needed}:${generators[needed].size}`;
  // A list of IDs or initiators is for one network only.
  if (settings.topology !== before.topology && /\d/.test(settings.ids)) settings.ids = '';
  if (settings.topology !== before.topology && /\d/.test(settings.initiators)) settings.initiators = defaults.initiators;
  return settings;
}

/**
 * @param {() => Settings} current
 * @param {(settings: Settings) => void} change
 * @param {(file: File) => void} open
 */
export function watchSettings(current, change, open) {
  fillMenus();
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = (event) => {
    if (event.target !== picker) change(afterChange(current(), event.target));
  };
  byId('reseed').onclick = () => change({ ...current(), seed: String(1 + Math.floor(Math.random() * 999999)) });

  const picker = byId('file', HTMLInputElement);
  byId('open').onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files?.[0]) open(picker.files[0]);
    picker.value = '';
  };
  for (const type of /** @type {const} */ (['dragover', 'dragleave', 'drop'])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop') open(event.dataTransfer.files[0]);
    });
  }
}
