// A run in words.

import { capitalised, counted } from './dom.js';
import { ASLEEP, BEATEN, INFORMED, LEADER, STUCK } from './roles.js';

/** @import { Run } from './run.js' */
/** @import { Outcome, Violation } from './types.js' */

const changes = {
  [BEATEN]: 'leaves the race',
  [INFORMED]: 'learns who leads',
  [LEADER]: 'becomes the leader',
  [STUCK]: 'proves that nobody can lead',
};

/**
 * Tells the step that led to a position.
 * @param {Run} run
 * @param {number} position
 */
export function tellStep(run, position) {
  if (position === 0) return 'Every node is asleep. Press Space to play, or → to take one step.';
  const { node, message, role } = run.film.steps;
  const step = position - 1;
  const before = run.role(node[step], step);
  const deeds = [
    before === ASLEEP && 'wakes',
    message[step] >= 0 && `receives ${run.body(message[step])} from ${run.name(run.from(message[step]))}`,
    role[step] !== before && changes[role[step]],
    tellSending(run, step),
  ].filter(Boolean);
  return `${run.name(node[step])} ${deeds.slice(0, -1).join(', ')} and ${deeds.at(-1)}.`;
}

/**
 * @param {Run} run
 * @param {number} step
 */
function tellSending(run, step) {
  const [first, received] = [run.sent(step), run.film.steps.message[step]];
  const count = run.sent(step + 1) - first;
  if (count !== 1) return `sends ${count > 0 ? counted(count, 'message') : 'nothing'}`;
  return received >= 0 && run.body(received) === run.body(first) ? 'passes it on' : `sends ${run.body(first)}`;
}

/** @param {Violation} violation */
export function tellViolation({ property, detail }) {
  return `${capitalised(property)}: ${detail}.`;
}

/** @param {Outcome} outcome */
export function tellOutcome({ violation, stuck, leader, messages }) {
  if (violation) return `This run goes wrong. ${tellViolation(violation)}`;
  if (stuck) return 'In the end every node proves that no leader can be chosen.';
  return `In the end ID ${leader} leads, after ${counted(messages, 'message')}.`;
}
