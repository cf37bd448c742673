// Answers what holds at any position of a recorded run. A position counts the steps taken.

import { countUpTo } from './numbers.js';
import { ASLEEP, BEATEN, CANDIDATE, LEADER, looks } from './roles.js';

/** @import { Choice, Film } from './types.js' */

/** A message in flight, or (with message -1) an initiator that has yet to wake. */
/** @typedef {{message: number, choice: Choice, allowed: boolean}} Option */

export class Run {
  /**
   * @param {Film} film
   * @param {boolean} reorders
   */
  constructor(film, reorders) {
    const { steps, messages, drawing } = film;
    this.film = film;
    this.reorders = reorders;
    this.nodes = drawing.x.length;
    this.length = steps.node.length;
    this.duration = Math.max(steps.time.at(-1) ?? 0, 1);

    /** @type {number[][]} The steps of each node. */
    this.stepsOf = drawing.x.map(() => []);
    /** The step that delivers each message; the length, for one that never arrives. */
    this.received = new Int32Array(messages.route.length).fill(this.length);
    let travelled = 0;
    steps.message.forEach((message, step) => {
      this.stepsOf[steps.node[step]].push(step);
      if (message < 0) return;
      this.received[message] = step;
      travelled += steps.time[step] - steps.time[messages.sent[message]];
    });
    /** How long a message is under way, on average. */
    this.hop = Math.max(travelled / (this.received.length || 1), 1);
    this.announcements = [...messages.stage.keys()].filter((message) => messages.stage[message] < 0);
    const kinds = new Set();
    messages.body.forEach((body, message) => messages.stage[message] >= 0 && kinds.add(film.briefs[body][0]));
    this.severalKinds = kinds.size > 1;
    this.roleNames = looks.map(({ name }) => name);
    // Where no node ever knows that it has lost, most "candidates" would be none.
    if (!steps.role.includes(BEATEN)) this.roleNames[CANDIDATE] = 'undecided';
    /** The position from which there is a leader, or 0 if there never is. */
    this.elected = steps.role.indexOf(LEADER) + 1;
  }

  /** @param {number} position */
  timeAt(position) {
    return this.film.steps.time[position - 1] ?? 0;
  }

  /** @param {number} time */
  positionAt(time) {
    return countUpTo(this.film.steps.time, time);
  }

  /**
   * Returns a node's last step so far, or -1.
   * @param {number} node
   * @param {number} position
   */
  lastStep(node, position) {
    const steps = this.stepsOf[node];
    return steps[countUpTo(steps, position - 1) - 1] ?? -1;
  }

  /**
   * @param {number} node
   * @param {number} position
   */
  role(node, position) {
    const step = this.lastStep(node, position);
    return step < 0 ? ASLEEP : this.film.steps.role[step];
  }

  /**
   * Returns a node's inner state as names and values, or null if it was not kept.
   * @param {number} node
   * @param {number} position
   */
  state(node, position) {
    const { states, fields, steps } = this.film;
    const step = this.lastStep(node, position);
    return step < 0 ? [] : (states[steps.state[step]]?.map((field) => fields[field]) ?? null);
  }

  /**
   * Returns how many messages have been sent, announcements included.
   * @param {number} position
   */
  sent(position) {
    return countUpTo(this.film.messages.sent, position - 1);
  }

  /** @param {number} position */
  announced(position) {
    return countUpTo(this.announcements, this.sent(position) - 1);
  }

  /**
   * Returns the messages under way, oldest first.
   * @param {number} position
   */
  inFlight(position) {
    const flying = [];
    for (let message = 0, sent = this.sent(position); message < sent; message++) {
      if (this.received[message] >= position) flying.push(message);
    }
    return flying;
  }

  /**
   * Returns how far a message has come, from 0 to 1.
   * @param {number} message
   * @param {number} time
   */
  progress(message, time) {
    const { steps, messages } = this.film;
    const sent = steps.time[messages.sent[message]];
    const due = steps.time[this.received[message]] ?? this.duration + this.hop;
    return Math.min((time - sent) / (due - sent), 1);
  }

  /** @param {number} message */
  from(message) {
    return this.film.drawing.ends[this.film.messages.route[message]];
  }

  /** @param {number} message */
  to(message) {
    return this.film.drawing.ends[this.film.messages.route[message] ^ 1];
  }

  /** @param {number} message */
  body(message) {
    return this.film.bodies[this.film.messages.body[message]];
  }

  /**
   * Returns a message's kind and ID. Without room, the kind is cut to its first letter, or
   * left out if it says nothing.
   * @param {number} message
   * @param {boolean} roomy
   */
  label(message, roomy) {
    const [kind, id] = this.film.briefs[this.film.messages.body[message]];
    if (roomy || id === '') return `${kind} ${id}`.trim();
    return this.severalKinds && !this.isAnnouncement(message) ? kind.charAt(0).toUpperCase() + id : id;
  }

  /** @param {number} message */
  isAnnouncement(message) {
    return this.film.messages.stage[message] < 0;
  }

  /** @param {number} node */
  name(node) {
    const { ids, labels } = this.film.drawing;
    return labels ? `${labels[node]} (ID ${ids[node]})` : `ID ${ids[node]}`;
  }

  /**
   * Returns the delivery of a message as the next step, and whether its link allows that.
   * @param {number} message
   * @param {number} position
   * @param {number[]} flying
   * @returns {Option}
   */
  delivery(message, position, flying) {
    const { route } = this.film.messages;
    const overtakes = flying.filter((other) => other < message && route[other] === route[message]).length;
    const choice = { at: position, node: this.to(message), port: this.film.drawing.ports[route[message] ^ 1], overtakes };
    return { message, choice, allowed: this.reorders || overtakes === 0 };
  }

  /**
   * Returns up to `most` of the steps that an adversary can think of now.
   * @param {number} position
   * @param {number[]} flying
   * @param {number} most
   * @returns {Option[]}
   */
  options(position, flying, most) {
    const initiators = this.film.initiators ?? [...this.stepsOf.keys()];
    const sleepers = initiators.filter((node) => this.lastStep(node, position) < 0);
    return [
      ...flying.slice(0, most).map((message, i) => this.delivery(message, position, flying.slice(0, i))),
      ...sleepers.slice(0, most).map((node) => ({ message: -1, choice: { at: position, node, port: -1 }, allowed: true })),
    ].slice(0, most);
  }
}
