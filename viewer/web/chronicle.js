// Answers what holds at any time in the life of a group. Times are in milliseconds.

import { countUpTo } from './numbers.js';
import { isDark } from './theme.js';

/**
 * @typedef {object} Life
 * @property {string[]} members
 * @property {number} lease
 * @property {number} duration
 * @property {Span[]} spans By rising start.
 * @property {Letter[]} letters By rising time of sending.
 * @property {string} [violation] A promise that the machine broke.
 */

/**
 * Something that is true of a member for a while.
 * @typedef {object} Span
 * @property {'term' | 'grant' | 'down' | 'frozen' | 'starting' | 'cut'} kind
 * @property {number} member
 * @property {number} other The holder of a grant or a term, or the far end of a cut link.
 * @property {number} from
 * @property {number} to
 * @property {number} token
 * @property {number[]} renewed When a grant or a term was extended,
 * @property {number[]} expiries and until when.
 */

/** @typedef {{from: number, to: number, sent: number, arrives: number, kind: string}} Letter */

const HUES = [255, 60, 160, 330, 205, 20, 110];

/** @param {number} member */
export function colourOf(member) {
  return `oklch(${isDark() ? '76% 0.12' : '54% 0.14'} ${HUES[member % HUES.length]})`;
}

/** @param {number} time */
export function seconds(time) {
  return `${(time / 1000).toFixed(2)} s`;
}

export class Chronicle {
  /** @param {Life} life */
  constructor(life) {
    this.life = life;
    this.sendings = life.letters.map(({ sent }) => sent);
    /** @type {[number, number][]} */
    this.links = life.members.flatMap((_, b) => life.members.slice(0, b).map((__, a) => /** @type {[number, number]} */ ([a, b])));
    this.links.sort(([a], [b]) => a - b);
  }

  /**
   * @param {Span['kind']} kind
   * @param {number} time
   * @param {number} [member] Any, if absent.
   * @param {number} [other] Any, if absent.
   */
  find(kind, time, member, other) {
    return this.life.spans.find((span) => span.kind === kind && span.from <= time && time < span.to &&
      span.member === (member ?? span.member) && span.other === (other ?? span.other));
  }

  /**
   * Returns how long a grant or a term lasts if it is not renewed again.
   * @param {Span} span
   * @param {number} time
   */
  left(span, time) {
    return span.expiries[countUpTo(span.renewed, time) - 1] - time;
  }

  /** @param {number} time */
  inFlight(time) {
    const recent = this.life.letters.slice(countUpTo(this.sendings, time - 1000), countUpTo(this.sendings, time));
    return recent.filter(({ arrives }) => time < arrives);
  }

  /**
   * @param {number} member
   * @param {number} time
   */
  status(member, time) {
    const [term, grant] = [this.find('term', time, member), this.find('grant', time, member)];
    const trouble = this.find('down', time, member) ?? this.find('frozen', time, member) ?? this.find('starting', time, member);
    if (trouble) return term ? `${trouble.kind}, with a term` : trouble.kind;
    if (term) return 'leads';
    return grant ? `grants to ${this.life.members[grant.other]}` : 'no grant';
  }

  /** Returns all changes but those of grants, in words and in order. */
  history() {
    const { spans, members, duration } = this.life;
    const events = spans.flatMap(({ kind, member, other, from, to, token }) => {
      const [name, link] = [members[member], `the link ${members[member]}–${members[other]}`];
      const [begins, ends] = {
        term: [`${name} leads with token ${token}`, `${name}’s term ends`],
        down: [`${name} goes down`, `${name} restarts`],
        frozen: [`${name} freezes`, this.find('down', to, member) ? '' : `${name} thaws`],
        cut: [`${link} is cut`, `${link} heals`],
        starting: [],
        grant: [],
      }[kind];
      return [{ time: from, text: begins }, { time: to, text: ends }];
    });
    return events.filter(({ time, text }) => text && time <= duration).sort((a, b) => a.time - b.time);
  }
}
