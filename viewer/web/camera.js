// Which part of a drawing is in view, and the wheel, drag and keys that change it.

import { byId, onKey } from './dom.js';
import { clamp } from './numbers.js';

/** @import { Surface } from './surface.js' */
/** @import { Point } from './types.js' */

export class Camera {
  /** 1 fits the whole drawing. */
  zoom = 1;
  /** How far the drawing's centre is from the surface's, in pixels. */
  pan = { x: 0, y: 0 };
  /** Whether the last press moved the drawing, and so was no click. */
  dragged = false;
  #surface;

  /** @param {Surface} surface */
  constructor(surface) {
    this.#surface = surface;
    this.#followPointer(surface.host);
    /** @type {Record<string, () => void>} */
    const actions = { '+': () => this.#zoomBy(1.5), '-': () => this.#zoomBy(1 / 1.5), 0: () => this.fit() };
    actions['='] = actions['+'];
    byId('zoom-in').onclick = actions['+'];
    byId('zoom-out').onclick = actions['-'];
    byId('zoom-fit').onclick = actions[0];
    onKey((key) => {
      actions[key]?.();
      return key in actions;
    });
  }

  fit() {
    this.#zoomBy(0);
  }

  /**
   * @param {number} factor
   * @param {Point} [fixed] What stays in place, from the surface's centre.
   */
  #zoomBy(factor, fixed = { x: 0, y: 0 }) {
    const zoom = clamp(this.zoom * factor, 1, 40);
    const grown = zoom / this.zoom;
    this.pan = zoom === 1 ? { x: 0, y: 0 } : {
      x: fixed.x + (this.pan.x - fixed.x) * grown,
      y: fixed.y + (this.pan.y - fixed.y) * grown,
    };
    this.zoom = zoom;
    this.#surface.host.style.touchAction = zoom === 1 ? '' : 'none';
    this.#surface.invalidate();
  }

  /** @param {HTMLElement} host */
  #followPointer(host) {
    host.addEventListener('wheel', (event) => {
      // Where the page scrolls, the plain wheel is for that.
      if (!event.ctrlKey && document.documentElement.scrollHeight > innerHeight) return;
      event.preventDefault();
      const { x, y } = this.#surface.locate(event);
      this.#zoomBy(Math.exp(-event.deltaY / 400), { x: x - this.#surface.width / 2, y: y - this.#surface.height / 2 });
    }, { passive: false });
    let grip = { x: 0, y: 0 };
    host.addEventListener('pointerdown', (event) => {
      grip = { x: event.clientX - this.pan.x, y: event.clientY - this.pan.y };
      this.dragged = false;
    });
    host.addEventListener('pointermove', (event) => {
      if (event.buttons !== 1 || this.zoom === 1) return;
      const pan = { x: event.clientX - grip.x, y: event.clientY - grip.y };
      this.dragged ||= Math.hypot(pan.x - this.pan.x, pan.y - this.pan.y) > 4;
      if (!this.dragged) return;
      this.pan = pan;
      this.#surface.invalidate();
    });
  }
}
