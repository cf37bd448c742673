// The lab's view of a group that keeps a leader while the user breaks it. Each fault is added
// to a script, and the server plays the whole script again from the start.

import { Chronicle, seconds } from './chronicle.js';
import { byId, element, setText } from './dom.js';
import { Lanes } from './lanes.js';
import { MembersMap } from './members.js';
import { player } from './player.js';
import { load, notify, withdraw } from './server.js';

/** @import { Life } from './chronicle.js' */

/** @typedef {{at: number, kind: string, members: string[]}} Fault */

const defaults = { members: '5', seed: '1' };

export class Leadership {
  #map = new MembersMap();
  #lanes = new Lanes();
  #form = byId('group', HTMLFormElement);
  /** @type {Fault[]} */
  #faults = [];
  #changed;

  /** @param {() => void} changed Is told when the user has asked for another run. */
  constructor(changed) {
    this.#changed = changed;
    this.#form.onsubmit = (event) => event.preventDefault();
    this.#form.onchange = byId('clear-faults').onclick = () => this.#steer([], 0);
    this.#fillForm(new URLSearchParams());
  }

  /** Returns what the URL must hold. */
  address() {
    const faults = this.#faults.map(({ at, kind, members }) => `${at}:${[kind, ...members].join('.')}`).join(',');
    return { view: 'leadership', members: this.#form.members.value, seed: this.#form.seed.value.trim(), faults };
  }

  /** @param {URLSearchParams} address */
  async follow(address) {
    this.#fillForm(address);
    this.#faults = (address.get('faults') ?? '').split(',').filter(Boolean).map((text) => {
      if (!/^\d+:\w+(\.\w+)+$/.test(text)) throw new Error(`the fault “${text}” is not of the form 5000:crash.A`);
      const [at, kind, ...members] = text.split(/[:.]/);
      return { at: Number(at), kind, members };
    });
    await this.show(Number(address.get('at')) || 0);
  }

  /** @param {URLSearchParams} address */
  #fillForm(address) {
    for (const [name, value] of Object.entries(defaults)) this.#form[name].value = address.get(name) ?? value;
  }

  /**
   * @param {number} position
   * @param {boolean} [playing]
   */
  async show(position, playing = false) {
    withdraw();
    player.pause();
    const { members, seed } = this.address();
    await load('leadership', { members: Number(members), seed, faults: this.#faults }, (/** @type {Life} */ life) => {
      notify(life.violation ?? '');
      byId('lanes').style.setProperty('--lanes', String(life.members.length));
      this.#map.surface.invalidate();
      this.#lanes.axis.invalidate();
      player.load(this.#reel(new Chronicle(life)), position);
      if (playing) player.play();
    });
  }

  /**
   * @param {Fault[]} faults
   * @param {number} position
   */
  #steer(faults, position) {
    this.#faults = faults;
    this.#changed();
    this.show(position, player.playing);
  }

  /**
   * Adds a fault at the playhead, in place of all later ones.
   * @param {string} kind
   * @param {...string} members
   */
  #strike(kind, ...members) {
    const at = player.position;
    this.#steer([...this.#faults.filter((fault) => fault.at <= at), { at, kind, members }], at);
  }

  /**
   * @param {Chronicle} chronicle
   * @returns {import('./player.js').Reel}
   */
  #reel(chronicle) {
    const { life } = chronicle;
    const history = chronicle.history();
    const entries = history.map(({ time, text }) => element('li', {}, element('time', {}, seconds(time)), element('span', {}, text)));
    byId('history').replaceChildren(...entries.toReversed());
    const updates = [...this.#memberControls(chronicle), ...this.#linkControls(chronicle)];
    return {
      length: life.duration,
      rate: () => 1000,
      marks: history.map(({ time }) => time),
      stops: life.letters.map(({ sent, arrives }) => (sent + arrives) >> 1).sort((a, b) => a - b),
      timeAt: (position) => position,
      positionAt: Math.floor,
      caption: (position) => `${seconds(position)} of ${life.duration / 1000} s`,
      draw: (time) => {
        for (const update of updates) update(time);
        entries.forEach((entry, i) => entry.toggleAttribute('hidden', history[i].time > time));
        setText('story', tell(chronicle, time));
        this.#map.draw(chronicle, time);
        this.#lanes.draw(chronicle, time);
      },
    };
  }

  /**
   * Makes the buttons of each member, and returns the functions that keep them current.
   * @param {Chronicle} chronicle
   */
  #memberControls(chronicle) {
    const { members } = chronicle.life;
    const rows = refill('controls', members.length, () =>
      element('li', {}, element('b', {}), element('span', {}), element('button', {}), element('button', {}, 'Kill'), element('button', {})));
    return members.map((name, member) => {
      const [label, status, power, kill, pause] = /** @type {Iterable<HTMLElement>} */ (rows[member].children);
      setText(label, name);
      for (const button of [power, kill, pause]) button.onclick = () => this.#strike(button.textContent.toLowerCase(), name);
      return (/** @type {number} */ time) => {
        const down = Boolean(chronicle.find('down', time, member));
        setText(status, chronicle.status(member, time));
        setText(power, down ? 'Restart' : 'Crash');
        setText(pause, chronicle.find('frozen', time, member) ? 'Thaw' : 'Freeze');
        for (const button of [kill, pause]) button.toggleAttribute('disabled', down);
        for (const button of [power, kill, pause]) button.ariaLabel = `${button.textContent} ${name}`;
      };
    });
  }

  /**
   * Does the same for each link.
   * @param {Chronicle} chronicle
   */
  #linkControls(chronicle) {
    const buttons = refill('links', chronicle.links.length, () => element('button', {}));
    return chronicle.links.map(([a, b], i) => {
      const [button, ends] = [buttons[i], [chronicle.life.members[a], chronicle.life.members[b]]];
      setText(button, ends.join('–'));
      button.onclick = () => this.#strike(button.ariaPressed === 'true' ? 'heal' : 'cut', ...ends);
      return (/** @type {number} */ time) => (button.ariaPressed = String(Boolean(chronicle.find('cut', time, a, b))));
    });
  }
}

/**
 * Returns an element's children, made anew only if their number changes, so that a button
 * keeps the keyboard's focus after it was pressed.
 * @param {string} id
 * @param {number} count
 * @param {() => HTMLElement} make
 */
function refill(id, count, make) {
  const host = byId(id);
  if (host.children.length !== count) host.replaceChildren(...Array.from({ length: count }, make));
  return /** @type {HTMLElement[]} */ ([...host.children]);
}

/**
 * @param {Chronicle} chronicle
 * @param {number} time
 */
function tell(chronicle, time) {
  const term = chronicle.find('term', time);
  if (term) {
    const left = (chronicle.left(term, time) / 1000).toFixed(1);
    const name = chronicle.life.members[term.member];
    const trouble = chronicle.find('down', time, term.member) ?? chronicle.find('frozen', time, term.member);
    if (trouble) return `${name} is ${trouble.kind}, but its term lasts ${left} s more, and nobody else may lead until then.`;
    return `${name} leads with token ${term.token}, for ${left} s more unless it renews.`;
  }
  const starting = chronicle.find('starting', time) ? ' A voter that starts waits one lease before it grants anything.' : '';
  return `Nobody leads.${starting}${time === 0 ? ' Press Space to play.' : ''}`;
}
