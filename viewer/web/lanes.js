// The timeline of a group: a lane for each member, with its terms, its grants and its faults.

import { colourOf } from './chronicle.js';
import { colours, font } from './theme.js';
import { TimeAxis } from './timeaxis.js';

/** @import { Chronicle, Life, Span } from './chronicle.js' */
/** @import { Pen } from './surface.js' */

export class Lanes {
  axis = new TimeAxis('lanes');

  /**
   * @param {Chronicle} chronicle
   * @param {number} time
   */
  draw(chronicle, time) {
    this.axis.drawPlayhead(this.axis.begin((pen) => this.#drawLife(pen, chronicle)), time);
  }

  /**
   * @param {Pen} pen
   * @param {Chronicle} chronicle
   */
  #drawLife(pen, chronicle) {
    const { life } = chronicle;
    this.axis.duration = life.duration;
    this.axis.drawTicks(pen, 1000, ' s');
    const height = this.axis.bottom / life.members.length;
    pen.font = font(13, 600);
    life.members.forEach((name, member) => {
      pen.fillStyle = colourOf(member);
      pen.fillText(name, 12, (member + 0.45) * height);
    });
    pen.textAlign = 'left';
    for (const span of life.spans) {
      const top = span.member * height;
      // A term outlasts its holder's crash or freeze, which must not hide it.
      const term = ['down', 'frozen', 'starting'].includes(span.kind) && chronicle.find('term', span.from, span.member);
      const shared = term ? Math.min(term.to, span.to) : span.from;
      if (term) this.#drawSpan(pen, { ...span, to: shared }, life, top, true);
      if (shared < span.to) this.#drawSpan(pen, { ...span, from: shared }, life, top, false);
      if (span.kind === 'cut') this.#drawSpan(pen, span, life, span.other * height, false);
    }
  }

  /**
   * @param {Pen} pen
   * @param {Span} span
   * @param {Life} life
   * @param {number} top
   * @param {boolean} thin Whether to draw only its lower edge.
   */
  #drawSpan(pen, { kind, other, from, to, token }, life, top, thin) {
    const bars = {
      term: { y: 3, height: 16, fill: colourOf(other), ink: colours.card, texts: [`token ${token}`, String(token)] },
      grant: { y: 21, height: 9, fill: colourOf(other), ink: colours.card, texts: [life.members[other]] },
      down: { y: 3, height: 16, fill: colours.fault, ink: colours.card, texts: ['down', '×'] },
      frozen: { y: 3, height: 16, fill: colours.link, ink: colours.ink, texts: ['frozen'] },
      starting: { y: 3, height: 16, fill: colours.rule, ink: colours.quiet, texts: ['starting'] },
      cut: { y: 32, height: 2, fill: colours.fault, ink: colours.card, texts: [] },
    };
    const { y, height, fill, ink, texts } = bars[kind];
    const x = this.axis.x(from);
    const width = Math.max(this.axis.x(Math.min(to, life.duration)) - x - 1, 1);
    pen.beginPath();
    pen.roundRect(x, top + y + (thin ? height - 3 : 0), width, thin ? 4 : height, 3);
    pen.fillStyle = fill;
    pen.fill();
    pen.font = font(Math.min(height, 11), 600);
    pen.fillStyle = ink;
    const text = texts.find((candidate) => pen.measureText(candidate).width + 8 < width);
    if (text && !thin) pen.fillText(text, x + 5, top + y + height / 2 + 0.5);
  }
}
