// A picture in two layers: a backdrop that is painted seldom, under a front painted each frame.

import { byId, element } from './dom.js';
import { colours, onThemeChange } from './theme.js';

/** @typedef {CanvasRenderingContext2D} Pen */
/** @import { Point } from './types.js' */

/**
 * Clears a canvas at this size, and returns a pen that draws on it in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function freshPen(canvas, width, height) {
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = /** @type {Pen} */ (canvas.getContext('2d'));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.textAlign = 'center';
  pen.textBaseline = 'middle';
  return pen;
}

/**
 * @param {Pen} pen
 * @param {number} x1
 * @param {number} y1
 * @param {number} x2
 * @param {number} y2
 */
export function line(pen, x1, y1, x2, y2) {
  pen.beginPath();
  pen.moveTo(x1, y1);
  pen.lineTo(x2, y2);
  pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {string} colour
 * @param {boolean} outlined Whether to keep it clear of what lies under it.
 */
export function write(pen, text, x, y, colour, outlined) {
  Object.assign(pen, { fillStyle: colour, strokeStyle: colours.card, lineWidth: 3.5, lineJoin: 'round' });
  if (outlined) pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

export class Surface {
  #back = element('canvas', {});
  #front = element('canvas', {});
  #stale = true;
  width = 0;
  height = 0;

  /**
   * @param {string} id
   * @param {() => void} redraw Asks for a frame.
   */
  constructor(id, redraw) {
    this.host = byId(id);
    this.host.prepend(this.#back, this.#front);
    this.redraw = redraw;
    new ResizeObserver(() => {
      if (this.width !== this.host.clientWidth || this.height !== this.host.clientHeight) this.invalidate();
    }).observe(this.host);
    onThemeChange(() => this.invalidate());
  }

  /** Has the backdrop painted again. */
  invalidate() {
    this.#stale = true;
    this.redraw();
  }

  /**
   * Paints the backdrop if it needs it, and returns a pen for the cleared front.
   * @param {(pen: Pen) => void} paintBackdrop
   */
  begin(paintBackdrop) {
    if (this.#stale) {
      this.#stale = false;
      this.width = this.host.clientWidth;
      this.height = this.host.clientHeight;
      paintBackdrop(freshPen(this.#back, this.width, this.height));
    }
    return freshPen(this.#front, this.width, this.height);
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  locate(event) {
    const box = this.host.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }
}
