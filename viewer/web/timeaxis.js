// What the two diagrams over time share: the scale, its ticks, the playhead and dragging it.

import { figure } from './dom.js';
import { roundStep } from './numbers.js';
import { player } from './player.js';
import { line, Surface } from './surface.js';
import { colours, font } from './theme.js';

/** @import { Pen } from './surface.js' */

export class TimeAxis extends Surface {
  /** The width kept for the names of the rows. */
  left = 34;
  duration = 1;

  /** @param {string} id */
  constructor(id) {
    super(id, player.redraw);
    const seek = (/** @type {PointerEvent} */ event) =>
      player.seekTime(((this.locate(event).x - this.left) / this.#span) * this.duration);
    this.host.onpointerdown = (event) => {
      this.host.setPointerCapture(event.pointerId);
      seek(event);
    };
    this.host.onpointermove = (event) => event.buttons === 1 && seek(event);
  }

  get #span() {
    return this.width - this.left - 14;
  }

  /** Where the rows end and the ticks begin. */
  get bottom() {
    return this.height - 18;
  }

  /** @param {number} time */
  x(time) {
    return this.left + (time / this.duration) * this.#span;
  }

  /**
   * @param {Pen} pen
   * @param {number} [unit] How much time a 1 on the axis stands for.
   * @param {string} [suffix]
   */
  drawTicks(pen, unit = 1, suffix = '') {
    const step = roundStep(((this.duration / unit) * 70) / Math.max(this.#span, 70));
    pen.font = font(11);
    pen.fillStyle = colours.quiet;
    pen.strokeStyle = colours.rule;
    for (let tick = 0; tick * unit <= this.duration; tick += step) {
      const x = Math.round(this.x(tick * unit)) + 0.5;
      line(pen, x, 0, x, this.bottom + 3);
      pen.fillText(figure(tick) + suffix, x, this.bottom + 11);
    }
  }

  /**
   * Fades what is still to come.
   * @param {Pen} pen
   * @param {number} time
   */
  drawPlayhead(pen, time) {
    const x = Math.round(this.x(time));
    pen.fillStyle = colours.card;
    pen.globalAlpha = 0.58;
    pen.fillRect(x, 0, this.width - x, this.bottom);
    pen.globalAlpha = 1;
    pen.fillStyle = colours.ink;
    pen.fillRect(x, 0, 1.5, this.bottom + 3);
  }
}
