// Draws the messages in flight: labelled where there is room, as darts or dots where not.

import { clamp } from './numbers.js';
import { drawDart } from './roles.js';
import { Space } from './space.js';
import { colours, font } from './theme.js';

/** @import { Geometry, Spot } from './geometry.js' */
/** @import { Run } from './run.js' */
/** @import { Pen } from './surface.js' */

/** @typedef {Spot & {message: number}} Placed */

const MOST_LABELS = 160;
const MOST_DARTS = 1200;
const MOST_DOTS = 5000;

/**
 * Returns where each message is. Each keeps to the right of its link, and clear of the
 * nodes at its ends.
 * @param {Run} run
 * @param {Geometry} geometry
 * @param {number[]} flying
 * @param {number} time
 * @returns {Placed[]}
 */
function place(run, geometry, flying, time) {
  const { radius } = geometry;
  /** @type {Map<number, number[]>} */
  const queues = new Map();
  for (const message of flying) {
    const route = run.film.messages.route[message];
    const queue = queues.get(route);
    if (queue) queue.push(message);
    else queues.set(route, [message]);
  }
  const placed = [];
  for (const [route, queue] of queues) {
    const length = geometry.length(route);
    const clear = Math.min((radius * 2.1) / length, 0.4);
    const gap = Math.min((radius * 1.7) / length, (1 - 2 * clear) / Math.max(queue.length - 1, 1));
    if (run.reorders) queue.sort((a, b) => run.progress(b, time) - run.progress(a, time));
    let ahead = Infinity;
    for (const [i, message] of queue.entries()) {
      const share = clear + (1 - 2 * clear) * run.progress(message, time);
      ahead = clamp(share, clear + gap * (queue.length - 1 - i), ahead - gap);
      const { x, y, dx, dy } = geometry.spot(route, ahead);
      const side = Math.min(radius * 0.5, 10);
      placed.push({ message, x: x - dy * side, y: y + dx * side, dx, dy });
    }
  }
  return placed;
}

/**
 * @param {Pen} pen
 * @param {Spot} spot
 * @param {import('./space.js').Box} box
 * @param {string} text
 * @param {boolean} announcement
 */
function drawLabel(pen, spot, { x, y, halfWidth, halfHeight }, text, announcement) {
  const colour = announcement ? colours.crown : colours.message;
  const straight = halfWidth - halfHeight;
  const reach = halfHeight + 2;
  drawDart(pen, { ...spot, x: x + spot.dx * (straight + reach), y: y + spot.dy * reach }, 5, colour);
  pen.beginPath();
  pen.roundRect(x - halfWidth, y - halfHeight, 2 * halfWidth, 2 * halfHeight, announcement ? 3 : halfHeight);
  pen.fillStyle = announcement ? colours.card : colour;
  pen.fill();
  pen.strokeStyle = announcement ? colour : colours.card;
  pen.lineWidth = announcement ? 1.5 : 1;
  pen.stroke();
  pen.fillStyle = announcement ? colour : colours.card;
  pen.fillText(text, x, y + 0.5);
}

/**
 * Draws a label for each message that has room for one, and returns the others.
 * @param {Pen} pen
 * @param {Run} run
 * @param {Geometry} geometry
 * @param {Placed[]} placed
 */
function drawLabels(pen, run, geometry, placed) {
  const { x, y, radius } = geometry;
  const roomy = geometry.drawing.spacing * geometry.scale > 130 && geometry.drawing.ends.length <= 3 * x.length;
  const size = clamp(radius * 0.74, 10, 14);
  const space = new Space();
  x.forEach((_, node) => space.take({ x: x[node], y: y[node], halfWidth: radius * 0.6, halfHeight: radius * 0.6 }));
  pen.font = font(size, 600);
  return placed.filter((spot) => {
    const text = run.label(spot.message, roomy);
    const halfHeight = size * 0.72;
    const halfWidth = Math.max(pen.measureText(text).width / 2 + 5, halfHeight);
    // A long label leans away from its link, so that one going the other way has room too.
    const box = { x: spot.x - spot.dy * (halfWidth - halfHeight), y: spot.y, halfWidth, halfHeight };
    if (text === '' || !space.claim({ ...box, halfHeight: halfHeight - 2 })) return true;
    drawLabel(pen, spot, box, text, run.isAnnouncement(spot.message));
    spot.x = box.x;
    return false;
  });
}

/**
 * Draws the messages, and returns where it put them.
 * @param {Pen} pen
 * @param {Run} run
 * @param {Geometry} geometry
 * @param {number[]} flying
 * @param {number} time
 */
export function drawTraffic(pen, run, geometry, flying, time) {
  // By number and not by place in the list, so that the same ones stay from frame to frame.
  const stride = 2 ** Math.ceil(Math.log2(Math.max(flying.length / MOST_DOTS, 1)));
  const placed = place(run, geometry, flying.filter((message) => message % stride === 0), time);
  if (placed.length > MOST_DARTS) {
    pen.fillStyle = colours.message;
    for (const { x, y } of placed) pen.fillRect(Math.round(x) - 1, Math.round(y) - 1, 2, 2);
    return placed;
  }
  const labelled = placed.length <= MOST_LABELS && geometry.radius >= 10;
  const size = clamp(geometry.radius * 0.42, 3.5, 6);
  const unlabelled = labelled ? drawLabels(pen, run, geometry, placed) : placed;
  pen.globalCompositeOperation = labelled ? 'destination-over' : 'source-over';
  for (const spot of unlabelled) {
    const announcement = run.isAnnouncement(spot.message);
    drawDart(pen, spot, size, announcement ? colours.crown : colours.message, announcement);
  }
  pen.globalCompositeOperation = 'source-over';
  return placed;
}
