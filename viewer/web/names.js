// The names that a file gives its nodes, beside them in the picture.

import { clamp } from './numbers.js';
import { Space } from './space.js';
import { write } from './surface.js';
import { colours, font } from './theme.js';

/** @import { Geometry } from './geometry.js' */
/** @import { Pen } from './surface.js' */

/** @typedef {{x: number, y: number, text: string}} Name */

const SIDES = [[0, 1], [0, -1], [1, 0], [-1, 0]];

/** @param {Geometry} geometry */
function sizeIn({ radius }) {
  return clamp(radius * 0.75, 11, 14);
}

/**
 * Returns for each node how much its links are in the way on each side, and their number.
 * @param {Geometry} geometry
 */
function surroundings(geometry) {
  const around = geometry.x.map(() => ({ degree: 0, crossed: SIDES.map(() => 0) }));
  geometry.drawing.ends.forEach((node, route) => {
    const { dx, dy } = geometry.spot(route, 0);
    around[node].degree++;
    SIDES.forEach(([x, y], side) => (around[node].crossed[side] += Math.max(dx * x + dy * y, 0) ** 2));
  });
  return around;
}

/**
 * Finds a place for as many names as fit, those of the best connected nodes first.
 * @param {Pen} pen
 * @param {Geometry} geometry
 * @param {number} width
 * @param {number} height
 * @returns {Name[]}
 */
export function placeNames(pen, geometry, width, height) {
  const { x, y, radius, drawing: { labels } } = geometry;
  if (!labels) return [];
  const around = surroundings(geometry);
  const space = new Space();
  x.forEach((_, node) => space.take({ x: x[node], y: y[node], halfWidth: radius, halfHeight: radius }));
  pen.font = font(sizeIn(geometry));
  return [...x.keys()].sort((a, b) => around[b].degree - around[a].degree).flatMap((node) => {
    const letters = [...labels[node]];
    const text = letters.length > 24 ? `${letters.slice(0, 23).join('')}…` : labels[node];
    const [halfWidth, halfHeight] = [pen.measureText(text).width / 2 + 2, sizeIn(geometry) / 2 + 1];
    const gap = radius * 1.2 + 1;
    const box = [...SIDES.keys()].sort((a, b) => around[node].crossed[a] - around[node].crossed[b])
      .map((side) => ({ x: x[node] + SIDES[side][0] * (gap + halfWidth), y: y[node] + SIDES[side][1] * (gap + halfHeight), halfWidth, halfHeight }))
      .find((b) => b.x > halfWidth && b.x < width - halfWidth && b.y > halfHeight && b.y < height - halfHeight && space.claim(b));
    return box ? [{ x: box.x, y: box.y, text }] : [];
  });
}

/**
 * @param {Pen} pen
 * @param {Geometry} geometry
 * @param {Name[]} names
 */
export function drawNames(pen, geometry, names) {
  pen.font = font(sizeIn(geometry));
  for (const { x, y, text } of names) write(pen, text, x, y, colours.ink, true);
}
