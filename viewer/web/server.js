// Asks the lab's server, and shows what it has to say.

import { byId, setText } from './dom.js';
import { player } from './player.js';

/** @type {Map<string, AbortController>} The open question of each kind. */
const open = new Map();

/** @param {string} text Empty to take the notice away. */
export function notify(text) {
  setText('notice', text);
  byId('notice').hidden = text === '';
}

/** Forgets every open question, since the user has moved on. */
export function withdraw() {
  for (const question of open.values()) question.abort();
}

/**
 * The server's answer or its refusal, or null if the question was withdrawn.
 * @template T
 * @typedef {(T & {refusal?: undefined}) | {refusal: string} | null} Reply
 */

/**
 * @template T
 * @param {string} path
 * @param {object} request
 * @returns {Promise<Reply<T>>}
 */
export async function ask(path, request) {
  const question = new AbortController();
  open.get(path)?.abort();
  open.set(path, question);
  try {
    const response = await fetch(path, { method: 'POST', body: JSON.stringify(request), signal: question.signal });
    return response.ok ? await response.json() : { refusal: await response.text() };
  } catch {
    return question.signal.aborted ? null : { refusal: 'The lab does not answer. Is “primus lab” still running?' };
  }
}

/**
 * Asks for what the page shows next. Until there is an answer, the old picture is dimmed.
 * @template T
 * @param {string} path
 * @param {object} request
 * @param {(answer: T) => void} show
 */
export async function load(path, request, show) {
  const main = byId('main');
  main.ariaBusy = 'true';
  /** @type {Reply<T>} */
  const answer = await ask(path, request);
  if (!answer) return;
  if (answer.refusal !== undefined) {
    refuse(answer.refusal);
    return;
  }
  Object.assign(main, { ariaBusy: 'false', className: '' });
  notify('');
  show(answer);
}

/**
 * Says why there is no new picture, and puts the old one out of use.
 * @param {string} reason
 */
export function refuse(reason) {
  Object.assign(byId('main'), { ariaBusy: 'false', className: 'stale' });
  notify(reason);
  player.load(null, 0);
}

/** Reports whether the picture is of what was last asked for. */
export function isCurrent() {
  return byId('main').matches('[aria-busy=false]:not(.stale)');
}
