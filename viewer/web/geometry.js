// Where a drawing's nodes and links fall on the screen.

import { clamp } from './numbers.js';
import { line } from './surface.js';

/** @import { Camera } from './camera.js' */
/** @import { Pen } from './surface.js' */
/** @import { Drawing } from './types.js' */

/** A place on a link, with the direction of travel. */
/** @typedef {{x: number, y: number, dx: number, dy: number}} Spot */

/**
 * Returns the middle and the length of the range that the values cover.
 * @param {number[]} values
 */
function extent(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return { middle: (low + high) / 2, size: high - low };
}

export class Geometry {
  /**
   * @param {Drawing} drawing
   * @param {number} width
   * @param {number} height
   * @param {Camera} camera
   */
  constructor(drawing, width, height, { zoom, pan }) {
    const [across, down] = [drawing.x, drawing.y].map((values) => extent(drawing.arcs ? [-1, 1] : values));
    // A link that wraps round is drawn a little longer than the others, half at each side.
    const beyond = drawing.wraps ? 1.4 * drawing.spacing : 0;
    const margin = drawing.wraps ? 8 : clamp(240 / Math.sqrt(drawing.x.length), 14, 34);
    const fitting = Math.min(
      (width - 2 * margin - (drawing.labels ? 40 : 0)) / (across.size + beyond),
      (height - 2 * margin - (drawing.labels ? 16 : 0)) / (down.size + beyond),
      260 / drawing.spacing,
    );
    this.drawing = drawing;
    this.scale = Math.max(fitting, 0.001) * zoom;
    this.centre = { x: width / 2 + pan.x, y: height / 2 + pan.y };
    this.period = { x: (across.size + beyond) * this.scale, y: (down.size + beyond) * this.scale };
    this.x = drawing.x.map((x) => this.centre.x + (x - across.middle) * this.scale);
    this.y = drawing.y.map((y) => this.centre.y + (y - down.middle) * this.scale);
    const room = drawing.spacing * this.scale;
    this.radius = clamp(Math.min(room * (drawing.arcs ? 0.42 : 0.3), 7 + room * 0.1), 1.5, 22);
  }

  /**
   * Returns the way along a straight route, which on a torus may lead off the edge.
   * @param {number} route
   */
  #way(route) {
    const { ends, wraps, spacing } = this.drawing;
    const [from, to] = [ends[route], ends[route ^ 1]];
    let [dx, dy] = [this.x[to] - this.x[from], this.y[to] - this.y[from]];
    const wrapped = wraps && Math.abs(dx + dy) > 1.5 * spacing * this.scale;
    if (wrapped && Math.abs(dx) > Math.abs(dy)) dx -= Math.sign(dx) * this.period.x;
    else if (wrapped) dy -= Math.sign(dy) * this.period.y;
    return { from, to, dx, dy, wrapped };
  }

  /**
   * Returns the angle at a share of the way along a route on the circle.
   * @param {number} route
   * @param {number} share
   */
  #angle(route, share) {
    const turns = (this.drawing.ends[route] + (route & 1 ? -share : share)) / this.x.length;
    return 2 * Math.PI * turns - Math.PI / 2;
  }

  /** @param {number} route */
  length(route) {
    if (this.drawing.arcs) return (2 * Math.PI * this.scale) / this.x.length;
    const { dx, dy } = this.#way(route);
    return Math.sqrt(dx * dx + dy * dy);
  }

  /**
   * @param {number} route
   * @param {number} share Of the way, from 0 to 1.
   * @returns {Spot}
   */
  spot(route, share) {
    if (this.drawing.arcs) {
      const [angle, turn] = [this.#angle(route, share), route & 1 ? -1 : 1];
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      return { x: this.centre.x + cos * this.scale, y: this.centre.y + sin * this.scale, dx: -sin * turn, dy: cos * turn };
    }
    const { from, to, dx, dy } = this.#way(route);
    const [near, offset] = share < 0.5 ? [from, share] : [to, share - 1];
    const length = Math.sqrt(dx * dx + dy * dy) || 1;
    return { x: this.x[near] + dx * offset, y: this.y[near] + dy * offset, dx: dx / length, dy: dy / length };
  }

  /**
   * @param {Pen} pen
   * @param {number} route
   */
  stroke(pen, route) {
    if (this.drawing.arcs) {
      pen.beginPath();
      pen.arc(this.centre.x, this.centre.y, this.scale, this.#angle(route, 0), this.#angle(route, 1), (route & 1) === 1);
      pen.stroke();
      return;
    }
    const { from, to, dx, dy, wrapped } = this.#way(route);
    const { x, y } = this;
    if (!wrapped) {
      line(pen, x[from], y[from], x[to], y[to]);
      return;
    }
    pen.setLineDash([5, 4]);
    line(pen, x[from], y[from], x[from] + dx / 2, y[from] + dy / 2);
    line(pen, x[to], y[to], x[to] - dx / 2, y[to] - dy / 2);
    pen.setLineDash([]);
  }
}
