// The picture of a group: its members, their links, and the messages between them.

import { colourOf } from './chronicle.js';
import { byId } from './dom.js';
import { clamp } from './numbers.js';
import { player } from './player.js';
import { ASLEEP, BEATEN, drawDart, drawRole, LEADER, legendEntry, legendSpot, looks } from './roles.js';
import { line, Surface, write } from './surface.js';
import { colours, font } from './theme.js';

/** @import { Chronicle } from './chronicle.js' */
/** @import { Pen } from './surface.js' */
/** @import { Point } from './types.js' */

export class MembersMap {
  surface = new Surface('members', player.redraw);
  /** @type {Point[]} */
  #points = [];
  #radius = 0;

  /**
   * @param {Chronicle} chronicle
   * @param {number} time
   */
  draw(chronicle, time) {
    const pen = this.surface.begin(() => this.#prepare(chronicle.life.members.length));
    for (const [a, b] of chronicle.links) this.#drawLink(pen, a, b, Boolean(chronicle.find('cut', time, a, b)));
    this.#drawLetters(pen, chronicle, time);
    this.#points.forEach((_, member) => this.#drawMember(pen, chronicle, member, time));
  }

  /** @param {number} count */
  #prepare(count) {
    const { width, height } = this.surface;
    this.#radius = clamp(Math.min(width, height) / (8 + count), 14, 28);
    const angles = Array.from({ length: count }, (_, i) => 2 * Math.PI * (i / count - (count === 2 ? 0.25 : 0)));
    const heights = angles.map((angle) => -Math.cos(angle));
    const [top, bottom] = [Math.min(...heights), Math.max(...heights)];
    const down = (height - 2 * (this.#radius * 1.6 + 22)) / Math.max(bottom - top, 1);
    const across = Math.min(width / 2 - 64, down * 1.5);
    this.#points = angles.map((angle, i) => ({
      x: width / 2 + across * Math.sin(angle),
      y: height / 2 + down * (heights[i] - (top + bottom) / 2),
    }));
    drawLegend();
  }

  /**
   * @param {Pen} pen
   * @param {number} a
   * @param {number} b
   * @param {boolean} cut
   */
  #drawLink(pen, a, b, cut) {
    const [from, to] = [this.#points[a], this.#points[b]];
    Object.assign(pen, { strokeStyle: cut ? colours.fault : colours.link, lineWidth: 1.5 });
    pen.setLineDash(cut ? [4, 6] : []);
    line(pen, from.x, from.y, to.x, to.y);
    pen.setLineDash([]);
    if (cut) drawCross(pen, (from.x + to.x) / 2, (from.y + to.y) / 2, 6);
  }

  /**
   * @param {Pen} pen
   * @param {Chronicle} chronicle
   * @param {number} time
   */
  #drawLetters(pen, chronicle, time) {
    const letters = chronicle.inFlight(time);
    pen.font = font(11);
    for (const { from, to, sent, arrives, kind } of letters) {
      const [a, b] = [this.#points[from], this.#points[to]];
      const length = Math.hypot(b.x - a.x, b.y - a.y);
      const [dx, dy] = [(b.x - a.x) / length, (b.y - a.y) / length];
      const along = this.#radius * 1.8 + ((time - sent) / (arrives - sent)) * (length - this.#radius * 3.6);
      const spot = { x: a.x + dx * along - dy * 6, y: a.y + dy * along + dx * 6, dx, dy };
      drawDart(pen, spot, 6, colours.message);
      if (letters.length <= 12) pen.fillText(kind, spot.x - dy * (pen.measureText(kind).width / 2 + 9), spot.y + dx * 14);
    }
  }

  /**
   * @param {Pen} pen
   * @param {Chronicle} chronicle
   * @param {number} member
   * @param {number} time
   */
  #drawMember(pen, chronicle, member, time) {
    const [{ x, y }, radius] = [this.#points[member], this.#radius];
    const [term, grant, down, frozen, starting] = /** @type {const} */ (['term', 'grant', 'down', 'frozen', 'starting'])
      .map((kind) => chronicle.find(kind, time, member));
    const role = frozen ? BEATEN : down || starting ? ASLEEP : term ? LEADER : -1;
    if (role < 0) drawDisc(pen, x, y, radius, colourOf(member));
    else drawRole(pen, role, x, y, role === LEADER ? radius * 0.92 : radius);
    if (down) drawCross(pen, x, y, radius * 0.7);
    if (grant) drawGrant(pen, x, y, radius * 1.5, chronicle.left(grant, time) / chronicle.life.lease, colourOf(grant.other));
    pen.font = font(radius * 0.9, 600);
    write(pen, chronicle.life.members[member], x, y, role < 0 ? colours.card : colours[looks[role].ink], Boolean(down));
    pen.font = font(13);
    const side = y < this.surface.height / 2 - 1 ? -1 : 1;
    write(pen, chronicle.status(member, time), x, y + side * (radius * 1.5 + 14), colours.ink, true);
  }
}

/**
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} colour
 */
function drawDisc(pen, x, y, radius, colour) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
function drawCross(pen, x, y, size) {
  Object.assign(pen, { strokeStyle: colours.fault, lineWidth: 2.5 });
  line(pen, x - size, y - size, x + size, y + size);
  line(pen, x - size, y + size, x + size, y - size);
}

/**
 * Draws the share of a lease that is left, as a ring that runs down.
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {number} share
 * @param {string} colour
 */
function drawGrant(pen, x, y, radius, share, colour) {
  pen.beginPath();
  pen.arc(x, y, radius, -Math.PI / 2, 2 * Math.PI * (clamp(share, 0, 1) - 0.25));
  Object.assign(pen, { strokeStyle: colour, lineWidth: clamp(radius / 9, 2, 4) });
  pen.stroke();
}

function drawLegend() {
  byId('group-legend').replaceChildren(
    legendEntry('leader', (pen) => drawRole(pen, LEADER, 11, 11, 7)),
    legendEntry('running', (pen) => drawDisc(pen, 11, 11, 7, colourOf(0))),
    legendEntry('starting', (pen) => drawRole(pen, ASLEEP, 11, 11, 7)),
    legendEntry('frozen', (pen) => drawRole(pen, BEATEN, 11, 11, 7)),
    legendEntry('down or cut', (pen) => drawCross(pen, 11, 11, 5)),
    legendEntry('time left on its grant', (pen) => drawGrant(pen, 11, 11, 7, 0.7, colourOf(0))),
    legendEntry('message', (pen) => drawDart(pen, legendSpot, 6, colours.message)),
  );
}
