// The lab's side of an election: its settings, the adversary's choices and the checker.

import { pack, readChoices, unpack, writeChoices } from './address.js';
import { byId, counted, element, setText } from './dom.js';
import { ElectionView } from './election.js';
import { player } from './player.js';
import { ask, load, notify, withdraw } from './server.js';
import { defaults, showSettings, watchSettings } from './setup.js';
import { tellViolation } from './story.js';

/** @import { Choice, Recording, Violation } from './types.js' */
/** @import { Reply } from './server.js' */
/** @import { Settings } from './setup.js' */

/**
 * @typedef {object} Finding
 * @property {number} states
 * @property {boolean} complete
 * @property {number} [rounds]
 * @property {Violation} [violation]
 * @property {{steps: Omit<Choice, 'at'>[]}} [trace]
 */

const LARGEST_FILE = 16 << 20;

export class Experiment {
  #view = new ElectionView((choice) => this.#choose(choice));
  #settings = { ...defaults };
  /** @type {import('./address.js').Upload | null} */
  #upload = null;
  /** @type {Choice[]} */
  #choices = [];
  #changed;

  /** @param {() => void} changed Is told when the user has asked for another run. */
  constructor(changed) {
    this.#changed = changed;
    watchSettings(() => this.#settings, (settings) => this.#change(settings), (file) => this.#open(file));
    showSettings(this.#settings, false);
    byId('unchoose').onclick = () => this.#steer([], Math.min(player.position, this.#choices[0].at));
    byId('check').onclick = () => this.#check();
    byId('save').onclick = () => this.#save();
  }

  /** Returns what the URL must hold. */
  address() {
    const stated = Object.entries(this.#settings).filter(([name, value]) =>
      ['algorithm', 'topology', 'seed'].includes(name) || value !== defaults[/** @type {keyof Settings} */ (name)]);
    return { ...Object.fromEntries(stated), choices: writeChoices(this.#choices), file: this.#upload?.packed ?? '' };
  }

  /** @param {URLSearchParams} address */
  async follow(address) {
    const settings = { ...defaults };
    for (const name of /** @type {(keyof Settings)[]} */ (Object.keys(defaults))) settings[name] = address.get(name) ?? defaults[name];
    if (address.has('topology') && !address.has('algorithm')) settings.algorithm = 'auto';
    const packed = address.get('file');
    if (packed) this.#upload = await unpack(packed);
    else if (settings.topology !== this.#settings.topology) this.#upload = null;
    if (!this.#upload && !settings.topology.includes(':')) {
      throw new Error(`it names the file ${settings.topology} but does not hold it; open that file, or pick a network`);
    }
    this.#settings = settings;
    this.#choices = readChoices(address.get('choices') ?? '');
    setText('verdict', '');
    await this.show(Number(address.get('at')) || 0);
  }

  /** @param {number} position */
  async show(position) {
    withdraw();
    player.pause();
    showSettings(this.#settings, this.#upload !== null);
    byId('unchoose').hidden = this.#choices.length === 0;
    setText('unchoose', `Undo ${counted(this.#choices.length, 'choice')}`);
    await load('run', this.#request(), (/** @type {{recording: Recording, warning: string}} */ { recording, warning }) => {
      const tooLong = this.#upload?.packed === '' ? ' The file is too large for the URL: to pass this run on, save a replay.' : '';
      notify((warning + tooLong).trim());
      this.#view.show(recording, position);
    });
  }

  #request() {
    const { ports, winner, ...settings } = this.#settings;
    return {
      ...settings, winner: winner === defaults.winner ? '' : winner,
      unoriented: ports === 'unoriented', file: this.#upload?.contents, choices: this.#choices,
    };
  }

  /**
   * @param {Settings} settings
   * @param {import('./address.js').Upload | null} [upload]
   */
  #change(settings, upload = settings.topology === this.#settings.topology ? this.#upload : null) {
    this.#settings = settings;
    this.#upload = upload;
    setText('verdict', '');
    this.#steer([], 0);
  }

  /**
   * @param {Choice[]} choices
   * @param {number} position
   */
  #steer(choices, position) {
    this.#choices = choices;
    this.#changed();
    return this.show(position);
  }

  /** @param {Choice} choice */
  #choose(choice) {
    this.#steer([...this.#choices.filter(({ at }) => at < choice.at), choice], choice.at + 1);
  }

  /** @param {File} file */
  async #open(file) {
    if (file.size > LARGEST_FILE) {
      notify(`${file.name} is larger than the lab’s limit of ${LARGEST_FILE >> 20} MiB; “primus sim” takes larger files.`);
      return;
    }
    const upload = await pack(file).catch(() => notify(`${file.name} cannot be read. Is it a folder?`));
    if (!upload) return;
    const { schedule, winner, seed } = this.#settings;
    this.#change({ ...defaults, schedule, winner, seed, algorithm: 'auto', topology: file.name }, upload);
  }

  async #check() {
    const verdict = byId('verdict');
    const tell = (/** @type {string} */ className, /** @type {string} */ textContent) => Object.assign(verdict, { className, textContent });
    tell('quiet', 'Searching…');
    /** @type {Reply<Finding>} */
    const found = await ask('check', { ...this.#request(), choices: [] });
    if (!found || found.refusal !== undefined) {
      tell('bad', found?.refusal ?? '');
    } else if (found.violation && found.trace) {
      const { steps } = found.trace;
      await this.#steer(steps.map((step, at) => ({ ...step, at })), steps.length);
      tell('bad', `${tellViolation(found.violation)} The picture shows such a run after ${counted(steps.length, 'step')}. `);
      verdict.append(element('button', { className: 'link', id: 'rerun', onclick: () => (player.seek(0), player.play()) }, 'Play it'));
    } else if (found.complete) {
      const draws = found.rounds ? `, as far as ${counted(found.rounds, 'draw')} at each node` : '';
      tell('good', `Every schedule ends rightly${draws}. That took ${counted(found.states, 'state')}.`);
    } else {
      tell('', `Unknown: nothing is wrong in the first ${counted(found.states, 'state')}, and the lab stops there. Try fewer nodes, or “primus check”.`);
    }
    verdict.scrollIntoView({ block: 'nearest' });
  }

  async #save() {
    /** @type {Reply<{html: string}>} */
    const answer = await ask('replay', this.#request());
    if (!answer || answer.refusal !== undefined) {
      notify(answer?.refusal ?? '');
      return;
    }
    const href = URL.createObjectURL(new Blob([answer.html], { type: 'text/html' }));
    element('a', { href, download: `${byId('algorithm').textContent}.html` }).click();
    URL.revokeObjectURL(href);
  }
}
