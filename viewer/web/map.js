// The picture of the network: links, the spanning tree, nodes by role, and messages.

import { Camera } from './camera.js';
import { element } from './dom.js';
import { Geometry } from './geometry.js';
import { drawNames, placeNames } from './names.js';
import { clamp } from './numbers.js';
import { player } from './player.js';
import { drawDart, drawRole, LEADER, looks } from './roles.js';
import { freshPen, Surface } from './surface.js';
import { colours, font } from './theme.js';
import { drawTraffic } from './traffic.js';

/** @import { Run } from './run.js' */
/** @import { Pen } from './surface.js' */
/** @import { Point } from './types.js' */

const MOST_LINKS = 12000;

export class NetworkMap {
  surface = new Surface('map', player.redraw);
  camera = new Camera(this.surface);
  /** @type {Geometry | null} */
  #geometry = null;
  /** @type {HTMLCanvasElement[]} One for each role, since stamping is cheaper than drawing. */
  #stamps = [];
  /** @type {import('./names.js').Name[]} */
  #names = [];
  /** @type {import('./traffic.js').Placed[]} */
  #messages = [];

  /**
   * @param {Run} run
   * @param {{position: number, time: number, flying: number[], focus: number}} moment
   */
  draw(run, { position, time, flying, focus }) {
    const pen = this.surface.begin((backdrop) => this.#prepare(backdrop, run));
    const geometry = this.#geometry;
    if (!geometry) return;
    drawTree(pen, run, geometry, position);
    drawNames(pen, geometry, this.#names);
    if (focus >= 0) drawHalo(pen, geometry, focus);
    this.#drawNodes(pen, run, geometry, position);
    this.#messages = drawTraffic(pen, run, geometry, flying, time);
  }

  /**
   * Returns the node or the message under a point; what is not there is -1.
   * @param {Point} point
   */
  find(point) {
    const away = (/** @type {Point} */ other) => Math.hypot(other.x - point.x, other.y - point.y);
    const { x, y, radius } = this.#geometry ?? { x: [], y: [], radius: 0 };
    const node = x.findIndex((_, i) => away({ x: x[i], y: y[i] }) <= radius + 2);
    const [nearest] = this.#messages.filter((spot) => away(spot) < 16).sort((a, b) => away(a) - away(b));
    return { node, message: node < 0 && nearest ? nearest.message : -1 };
  }

  /**
   * Works out all that depends on the size, the camera and the theme, and draws the links.
   * @param {Pen} pen
   * @param {Run} run
   */
  #prepare(pen, run) {
    const { width, height } = this.surface;
    const geometry = new Geometry(run.film.drawing, width, height, this.camera);
    this.#geometry = geometry;
    this.#names = placeNames(pen, geometry, width, height);
    const half = Math.ceil(geometry.radius * 1.5) + 1;
    this.#stamps = looks.map((_, role) => {
      const stamp = element('canvas', {});
      drawRole(freshPen(stamp, 2 * half, 2 * half), role, half, half, geometry.radius);
      return stamp;
    });

    const links = run.film.drawing.ends.length / 2;
    const stride = Math.ceil(links / MOST_LINKS);
    pen.strokeStyle = colours.link;
    pen.lineWidth = links > 4 * run.nodes || geometry.radius < 6 ? 1 : 1.6;
    pen.globalAlpha = clamp(Math.sqrt((500 * this.camera.zoom) / links), 0.2, 1);
    for (let link = 0; link < links; link += stride) geometry.stroke(pen, 2 * link);
  }

  /**
   * @param {Pen} pen
   * @param {Run} run
   * @param {Geometry} geometry
   * @param {number} position
   */
  #drawNodes(pen, run, { x, y, radius }, position) {
    const { width, height } = this.surface;
    const visible = [...x.keys()].filter((node) => x[node] > -30 && y[node] > -30 && x[node] < width + 30 && y[node] < height + 30);
    const roles = visible.map((node) => run.role(node, position));
    pen.save();
    pen.resetTransform();
    visible.forEach((node, i) => {
      const stamp = this.#stamps[roles[i]];
      pen.drawImage(stamp, Math.round(x[node] * devicePixelRatio - stamp.width / 2), Math.round(y[node] * devicePixelRatio - stamp.height / 2));
    });
    pen.restore();
    // A leader must stand out however small the others are.
    visible.forEach((node, i) => roles[i] === LEADER && drawRole(pen, LEADER, x[node], y[node], Math.max(radius, 8)));

    const { ids } = run.film.drawing;
    const digits = ids.reduce((most, id) => Math.max(most, String(id).length), 2);
    const size = Math.min(radius * 1.05, (radius * 2.7) / digits, 18);
    if (size < 7.5) return;
    pen.font = font(size, 600);
    visible.forEach((node, i) => {
      pen.fillStyle = colours[looks[roles[i]].ink];
      pen.fillText(String(ids[node]), Math.round(x[node]), Math.round(y[node]) + 0.5);
    });
  }
}

/**
 * @param {Pen} pen
 * @param {Run} run
 * @param {Geometry} geometry
 * @param {number} position
 */
function drawTree(pen, run, geometry, position) {
  const { radius } = geometry;
  pen.strokeStyle = colours.tree;
  pen.lineWidth = run.nodes > 400 && radius < 8 ? 1 : clamp(radius / 5, 1.8, 3.5);
  for (let node = 0; node < run.nodes; node++) {
    const step = run.lastStep(node, position);
    const route = step < 0 ? -1 : run.film.steps.parent[step];
    if (route < 0) continue;
    geometry.stroke(pen, route);
    if (radius < 9) continue;
    const size = clamp(radius * 0.42, 5, 8);
    drawDart(pen, geometry.spot(route, Math.min((radius + 2 * size + 2) / geometry.length(route), 0.5)), size, colours.tree);
  }
}

/**
 * @param {Pen} pen
 * @param {Geometry} geometry
 * @param {number} node
 */
function drawHalo(pen, { x, y, radius }, node) {
  pen.beginPath();
  pen.arc(x[node], y[node], radius * 1.3 + 5, 0, 2 * Math.PI);
  pen.fillStyle = colours.candidate;
  pen.globalAlpha = 0.2;
  pen.fill();
  pen.globalAlpha = 1;
}
