// The view of one election, in the lab and in a saved replay.

import { byId, counted, element, figure, onKey, setText } from './dom.js';
import { NetworkMap } from './map.js';
import { describe, markStage, showCount } from './panels.js';
import { player } from './player.js';
import { ASLEEP, drawDart, drawRole, legendEntry, legendSpot } from './roles.js';
import { Run } from './run.js';
import { SpaceTime } from './spacetime.js';
import { tellStep } from './story.js';
import { line } from './surface.js';
import { colours, onThemeChange } from './theme.js';

/** @import { Option } from './run.js' */
/** @import { Choice, Outcome, Recording } from './types.js' */

const MOST_LISTED = 24;
const CROWDED = 2000;

export class ElectionView {
  #map = new NetworkMap();
  #diagram = new SpaceTime();
  /** @type {Run | null} */
  #run = null;
  /** The node that the user has picked, or -1 to follow the one that acts. */
  #picked = -1;
  /** The position that the cards show, or -1. */
  #shown = -1;
  /** Whether another node has been picked since the cards were filled. */
  #repicked = false;
  /** @type {number[]} */
  #flying = [];
  #choose;

  /** @param {(choice: Choice) => void} [choose] Takes the adversary's choice; a replay has none. */
  constructor(choose) {
    this.#choose = choose;
    this.#followPointer();
    this.#followKeys();
    byId('flight').onpointerdown = () => player.pause();
    onThemeChange(() => this.#run && drawLegend(this.#run));
  }

  /**
   * @param {Recording} recording
   * @param {number} position
   */
  show(recording, position) {
    const { film, outcome } = recording;
    describe(recording);
    for (const id of ['picture', 'diagram', 'node-card', 'flight-card']) byId(id).hidden = !film;
    byId('summary').hidden = Boolean(film);
    const run = film ? new Run(film, recording.reorders) : null;
    if (String(film?.drawing.x) !== String(this.#run?.film.drawing.x)) {
      this.#picked = -1;
      this.#map.camera.fit();
    }
    this.#run = run;
    this.#shown = -1;
    this.#map.surface.invalidate();
    this.#diagram.axis.invalidate();
    if (run) drawLegend(run);
    player.load(run && this.#reel(run, outcome), position);
  }

  /**
   * @param {Run} run
   * @param {Outcome} outcome
   * @returns {import('./player.js').Reel}
   */
  #reel(run, outcome) {
    // A crowded diagram takes several frames to draw, so the network is shown first.
    let diagramWaits = run.received.length > CROWDED;
    return {
      length: run.length,
      // A hop a second. A long run gathers speed, since most of it happens early.
      rate: (time) => Math.max(run.hop, Math.min(time / 4, run.duration / 45)),
      marks: [...run.film.stageStarts, run.elected].sort((a, b) => a - b),
      timeAt: (position) => run.timeAt(position),
      positionAt: (time) => run.positionAt(time),
      caption: (position) => `step ${figure(position)} of ${figure(run.length)}`,
      draw: (position, time) => {
        if (position !== this.#shown || this.#repicked) this.#fillCards(run, outcome, position);
        this.#map.draw(run, { position, time, flying: this.#flying, focus: player.playing ? this.#picked : this.#focus() });
        if (diagramWaits) requestAnimationFrame(player.redraw);
        else this.#diagram.draw(run, position, time);
        diagramWaits = false;
      },
    };
  }

  /** Returns the node whose state is shown, or -1. */
  #focus() {
    return this.#picked >= 0 ? this.#picked : (this.#run?.film.steps.node[player.position - 1] ?? -1);
  }

  /** @param {number} node */
  #pick(node) {
    this.#picked = node;
    this.#repicked = true;
    player.redraw();
  }

  /**
   * @param {Run} run
   * @param {Outcome} outcome
   * @param {number} position
   */
  #fillCards(run, outcome, position) {
    this.#shown = position;
    this.#repicked = false;
    this.#flying = run.inFlight(position);
    const announced = run.announced(position);
    showCount(run.sent(position) - announced, announced, outcome);
    markStage(position);
    setText('story', tellStep(run, position));
    byId('story').title = byId('story').textContent;
    byId('node-follow').ariaPressed = String(this.#picked < 0);
    showNode(run, Math.max(this.#focus(), 0), position);

    setText('flight-count', counted(this.#flying.length, 'message'));
    const list = byId('flight');
    const focused = list.contains(document.activeElement);
    list.replaceChildren(...run.options(position, this.#flying, MOST_LISTED).map((option, i) => this.#listEntry(run, option, i)));
    if (focused) list.querySelector('button')?.focus();
  }

  /**
   * @param {Run} run
   * @param {Option} option
   * @param {number} index
   */
  #listEntry(run, { message, choice, allowed }, index) {
    const { ids } = run.film.drawing;
    const [who, what] = message < 0
      ? [run.name(choice.node), 'wakes']
      : [`${ids[run.from(message)]} → ${ids[choice.node]}`, run.body(message)];
    const button = element('button', {
      disabled: !this.#choose || !allowed,
      title: allowed ? what : 'An older message on this link must arrive first.',
      onclick: () => this.#choose?.(choice),
    }, element('b', {}, who), element('span', {}, what));
    if (this.#choose) button.prepend(element('kbd', {}, allowed && index < 9 ? String(index + 1) : ''));
    return element('li', {}, button);
  }

  #followKeys() {
    const turn = (/** @type {number} */ by) => {
      if (this.#run) this.#pick((Math.max(this.#focus(), 0) + by + this.#run.nodes) % this.#run.nodes);
    };
    byId('node-back').onclick = () => turn(-1);
    byId('node-forward').onclick = () => turn(1);
    byId('node-follow').onclick = () => this.#pick(-1);
    const enlarge = byId('enlarge');
    enlarge.onclick = () => (enlarge.ariaPressed = String(enlarge.ariaPressed !== 'true'));
    onKey((key) => {
      if (byId('map').hidden) return false;
      if (key === '[' || key === ']') turn(key === '[' ? -1 : 1);
      else if (key.toLowerCase() === 'f' || (key === 'Escape' && enlarge.ariaPressed === 'true')) enlarge.click();
      else if (/^[1-9]$/.test(key)) byId('flight').querySelectorAll('button')[Number(key) - 1]?.click();
      else return false;
      return true;
    });
  }

  #followPointer() {
    const { surface, camera } = this.#map;
    const tip = byId('tip');
    surface.host.onclick = (event) => {
      if (!this.#run || this.#shown < 0 || camera.dragged) return;
      const { node, message } = this.#map.find(surface.locate(event));
      const option = message < 0 ? null : this.#run.delivery(message, this.#shown, this.#flying);
      tip.hidden = true;
      if (!option) this.#pick(node);
      else if (option.allowed) this.#choose?.(option.choice);
    };
    surface.host.onpointermove = (event) => {
      const point = surface.locate(event);
      tip.textContent = this.#explain(this.#map.find(point));
      tip.hidden = tip.textContent === '';
      surface.host.style.cursor = tip.hidden ? '' : 'pointer';
      tip.style.left = `${Math.max(Math.min(point.x + 14, surface.width - tip.offsetWidth), 0)}px`;
      tip.style.top = `${Math.max(Math.min(point.y + 14, surface.height - tip.offsetHeight), 0)}px`;
    };
    surface.host.onpointerleave = () => (tip.hidden = true);
  }

  /** @param {{node: number, message: number}} found */
  #explain({ node, message }) {
    const run = this.#run;
    if (!run || this.#shown < 0 || (node < 0 && message < 0)) return '';
    if (node >= 0) {
      const fields = run.state(node, this.#shown) ?? [];
      return [nameAndRole(run, node, this.#shown), ...fields.map((field) => field.join(' '))].join('\n');
    }
    const open = this.#choose && run.delivery(message, this.#shown, this.#flying).allowed;
    return `${run.name(run.from(message))} → ${run.name(run.to(message))}\n${run.body(message)}${open ? '\nClick to deliver it next.' : ''}`;
  }
}

/**
 * @param {Run} run
 * @param {number} node
 * @param {number} position
 */
function nameAndRole(run, node, position) {
  return `${run.name(node)} · ${run.roleNames[run.role(node, position)]}`;
}

/**
 * @param {Run} run
 * @param {number} node
 * @param {number} position
 */
function showNode(run, node, position) {
  setText('node-name', nameAndRole(run, node, position));
  const fields = run.state(node, position) ?? [['state', 'too large to keep this far into the run']];
  const tablesLast = fields.toSorted(([, a], [, b]) => Number(/^[[{]/.test(a)) - Number(/^[[{]/.test(b)));
  byId('node-state').replaceChildren(...tablesLast.flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, value)]));
}

/**
 * Explains the symbols that this run uses.
 * @param {Run} run
 */
function drawLegend(run) {
  const { role, parent } = run.film.steps;
  const roles = [...new Set(role).add(ASLEEP)].sort();
  const entries = roles.map((r) => legendEntry(run.roleNames[r], (pen) => drawRole(pen, r, 11, 11, 7)));
  entries.push(legendEntry('message', (pen) => drawDart(pen, legendSpot, 6, colours.message)));
  if (run.announcements.length > 0) {
    entries.push(legendEntry('announcement', (pen) => drawDart(pen, legendSpot, 6, colours.crown, true)));
  }
  if (parent.some((route) => route >= 0)) {
    entries.push(legendEntry('to parent', (pen) => {
      Object.assign(pen, { strokeStyle: colours.tree, lineWidth: 3 });
      line(pen, 0, 11, 14, 11);
      drawDart(pen, { ...legendSpot, x: 16 }, 5, colours.tree);
    }));
  }
  byId('legend').replaceChildren(...entries);
}
