// The space-time diagram: a row for each node, and a slanted line for each message.

import { setText } from './dom.js';
import { clamp } from './numbers.js';
import { CANDIDATE, drawRole, INFORMED, LEADER } from './roles.js';
import { line } from './surface.js';
import { colours, font } from './theme.js';
import { TimeAxis } from './timeaxis.js';

/** @import { Run } from './run.js' */
/** @import { Pen } from './surface.js' */

const MOST_LINES = 10000;

/**
 * Returns the row of each node: by number, or from left to right in the picture if that
 * brings neighbours closer together.
 * @param {import('./types.js').Drawing} drawing
 */
function chooseRows({ x, ends, ring }) {
  const [byNumber, byPlace] = [[...x.keys()], [...x.keys()]];
  byNumber.toSorted((a, b) => x[a] - x[b]).forEach((node, row) => (byPlace[node] = row));
  const apart = (/** @type {number[]} */ rows) => ends.reduce((sum, node, route) => sum + Math.abs(rows[node] - rows[ends[route ^ 1]]), 0);
  return ring || apart(byNumber) <= apart(byPlace) ? byNumber : byPlace;
}

export class SpaceTime {
  axis = new TimeAxis('spacetime');
  #rowHeight = 0;
  /** @type {number[]} The row of each node. */
  #rows = [];

  /**
   * @param {Run} run
   * @param {number} position
   * @param {number} time
   */
  draw(run, position, time) {
    const pen = this.axis.begin((backdrop) => this.#drawRun(backdrop, run));
    this.axis.drawPlayhead(pen, time);
    const delivered = run.film.steps.message[position - 1] ?? -1;
    if (delivered < 0) return;
    pen.strokeStyle = colours.ink;
    pen.lineWidth = 2;
    this.#drawMessage(pen, run, delivered);
  }

  /**
   * @param {number} node
   * @param {number} [below] Rows to add.
   */
  #y(node, below = 0) {
    return 4 + (this.#rows[node] + below + 0.5) * this.#rowHeight;
  }

  /**
   * @param {Pen} pen
   * @param {Run} run
   */
  #drawRun(pen, run) {
    this.axis.duration = run.duration;
    this.#rowHeight = (this.axis.bottom - 8) / run.nodes;
    this.#rows = chooseRows(run.film.drawing);
    this.axis.drawTicks(pen);
    if (this.#rowHeight >= 3) run.stepsOf.forEach((_, node) => this.#drawLife(pen, run, node));
    this.#drawNames(pen, run);

    const total = run.received.length;
    const share = Math.min(MOST_LINES / total, 1);
    setText('diagram-note', `rows are nodes, lines are messages${share < 1 ? ` (${Math.round(share * 100)}% of them)` : ''}`);
    pen.lineWidth = 1;
    pen.lineCap = 'square'; // Or a line shorter than a pixel fades to nothing.
    const faint = clamp(Math.sqrt(150 / (total * share)), run.film.drawing.ring ? 0.6 : 0.05, 0.9);
    for (let message = 0; message < total; message++) {
      // Steps of the golden ratio sample evenly, and keep in time with no pattern of the run.
      if ((message * 0.6180339887) % 1 > share) continue;
      const announcement = run.isAnnouncement(message);
      pen.strokeStyle = announcement ? colours.crown : colours.message;
      pen.globalAlpha = announcement ? Math.max(faint, 0.5) : faint;
      this.#drawMessage(pen, run, message);
    }
    pen.globalAlpha = 1;
    if (run.elected === 0) return;
    drawRole(pen, LEADER, this.axis.x(run.timeAt(run.elected)), this.#y(run.film.steps.node[run.elected - 1]), 5);
  }

  /**
   * @param {Pen} pen
   * @param {Run} run
   */
  #drawNames(pen, run) {
    pen.font = font(clamp(this.#rowHeight, 9, 11));
    pen.fillStyle = colours.quiet;
    const every = this.#rowHeight >= 8 ? 1 : Math.ceil(16 / this.#rowHeight);
    run.film.drawing.ids.forEach((id, node) => {
      if (this.#rows[node] % every === 0) pen.fillText(String(id), this.axis.left / 2 - 2, this.#y(node) + 1, this.axis.left - 6);
    });
  }

  /**
   * Draws a node's row, thick while it is in the race or leads.
   * @param {Pen} pen
   * @param {Run} run
   * @param {number} node
   */
  #drawLife(pen, run, node) {
    const { role, time } = run.film.steps;
    const changes = run.stepsOf[node].filter((step, i, all) => i === 0 || role[step] !== role[all[i - 1]]);
    const paints = { [CANDIDATE]: colours.candidate, [LEADER]: colours.leader, [INFORMED]: colours.tree };
    pen.globalAlpha = clamp(this.#rowHeight / 10, 0.3, 0.8);
    changes.forEach((step, i) => {
      const thickness = role[step] === CANDIDATE || role[step] === LEADER ? clamp(this.#rowHeight / 5, 1, 3) : 1;
      const [from, to] = [time[step], time[changes[i + 1]] ?? run.duration].map((t) => this.axis.x(t));
      pen.fillStyle = paints[role[step]] ?? colours.link;
      pen.fillRect(from, Math.round(this.#y(node) - thickness / 2), to - from, thickness);
    });
    pen.globalAlpha = 1;
  }

  /**
   * @param {Pen} pen
   * @param {Run} run
   * @param {number} message
   */
  #drawMessage(pen, run, message) {
    if (run.received[message] === run.length) return;
    const { steps, messages, drawing } = run.film;
    const [x1, x2] = [messages.sent[message], run.received[message]].map((step) => this.axis.x(steps.time[step]));
    const [from, to] = [run.from(message), run.to(message)];
    if (!drawing.ring || Math.abs(to - from) <= 1) {
      line(pen, x1, this.#y(from), x2, this.#y(to));
      return;
    }
    // The link that closes a ring leaves at one edge and comes in at the other.
    const out = Math.sign(from - to) / 2;
    line(pen, x1, this.#y(from), (x1 + x2) / 2, this.#y(from, out));
    line(pen, (x1 + x2) / 2, this.#y(to, -out), x2, this.#y(to));
  }
}
