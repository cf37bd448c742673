// How roles and messages look. Each role has a shape of its own, so colour is never needed.

import { element } from './dom.js';
import { freshPen } from './surface.js';
import { colours } from './theme.js';

/** @import { Pen } from './surface.js' */

// The numbers are those of film.go.
export const [ASLEEP, CANDIDATE, BEATEN, INFORMED, LEADER, STUCK] = [0, 1, 2, 3, 4, 5];

/**
 * @typedef {object} Look
 * @property {string} name
 * @property {keyof typeof colours} fill
 * @property {keyof typeof colours} edge
 * @property {keyof typeof colours} ink
 * @property {(pen: Pen, radius: number) => void} trace
 */

/**
 * Returns the outline whose corners lie evenly round the centre at these distances.
 * @param {number} corners
 * @param {...number} reach
 * @returns {Look['trace']}
 */
function polygon(corners, ...reach) {
  return (pen, radius) => {
    for (let i = 0; i < corners; i++) {
      const [angle, r] = [(2 * Math.PI * i) / corners, radius * reach[i % reach.length]];
      pen.lineTo(r * Math.sin(angle), -r * Math.cos(angle));
    }
    pen.closePath();
  };
}

/** @type {Look['trace']} */
const circle = (pen, radius) => pen.arc(0, 0, radius, 0, 2 * Math.PI);

/** @type {Look['trace']} */
const square = (pen, radius) => pen.roundRect(-0.86 * radius, -0.86 * radius, 1.72 * radius, 1.72 * radius, radius / 5);

/** @type {Look[]} */
export const looks = [
  { name: 'asleep', fill: 'card', edge: 'quiet', ink: 'quiet', trace: circle },
  { name: 'candidate', fill: 'candidate', edge: 'candidate', ink: 'card', trace: circle },
  { name: 'out of the race', fill: 'beaten', edge: 'link', ink: 'ink', trace: square },
  { name: 'knows the leader', fill: 'informed', edge: 'tree', ink: 'ink', trace: polygon(6, 1.06) },
  { name: 'leader', fill: 'leader', edge: 'crown', ink: 'on-leader', trace: polygon(16, 1.42, 1) },
  { name: 'stuck', fill: 'card', edge: 'fault', ink: 'fault', trace: polygon(4, 1.25) },
];

/**
 * @param {Pen} pen
 * @param {number} role
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function drawRole(pen, role, x, y, radius) {
  const look = looks[role];
  pen.save();
  pen.translate(x, y);
  pen.beginPath();
  look.trace(pen, radius);
  pen.fillStyle = colours[look.fill];
  pen.fill();
  if (role === ASLEEP) pen.setLineDash([radius / 3.5, radius / 4.2]);
  pen.strokeStyle = colours[look.edge];
  pen.lineWidth = radius > 7 ? 1.5 : 1;
  pen.lineJoin = 'round';
  pen.stroke();
  pen.restore();
}

/**
 * Draws an arrowhead, hollow for an announcement.
 * @param {Pen} pen
 * @param {{x: number, y: number, dx: number, dy: number}} at With a direction of length 1.
 * @param {number} size
 * @param {string} colour
 * @param {boolean} [hollow]
 */
export function drawDart(pen, { x, y, dx, dy }, size, colour, hollow = false) {
  const [along, across] = [size * 0.8, size * 0.75];
  pen.beginPath();
  pen.moveTo(x + dx * size, y + dy * size);
  pen.lineTo(x - dx * along - dy * across, y - dy * along + dx * across);
  pen.lineTo(x - dx * along + dy * across, y - dy * along - dx * across);
  pen.closePath();
  pen.fillStyle = hollow ? colours.card : colour;
  pen.fill();
  if (!hollow) return;
  pen.strokeStyle = colour;
  pen.lineWidth = 1.5;
  pen.stroke();
}

/**
 * Returns an entry of a legend. The symbol is drawn around (11, 11).
 * @param {string} name
 * @param {(pen: Pen) => void} drawSymbol
 */
export function legendEntry(name, drawSymbol) {
  const canvas = element('canvas', {});
  drawSymbol(freshPen(canvas, 22, 22));
  return element('li', {}, canvas, name);
}

/** Where a legend's dart lies. */
export const legendSpot = { x: 11, y: 11, dx: 1, dy: 0 };
