// The cards beside the picture: the algorithm, the count, the stages and the summary.

import { byId, counted, element, figure, setText } from './dom.js';
import { player } from './player.js';
import { tellOutcome } from './story.js';

/** @import { Outcome, Recording } from './types.js' */

/**
 * Fills in what stays the same throughout a run.
 * @param {Recording} recording
 */
export function describe({ algorithm, setting, outcome, summarised, film }) {
  setText('algorithm', algorithm.name);
  setText('explanation', algorithm.summary);
  setText('source', `${algorithm.source} · ${setting}`);
  setText('bound', `of at most ${figure(outcome.bound)}`);
  setText('formula', `Bound: ${algorithm.formula}`);
  setText('outcome', tellOutcome(outcome));
  byId('outcome').className = outcome.violation ? 'bad' : '';
  fillMeter('meter-total', outcome.messages, outcome);
  showCount(outcome.messages, outcome.announcements, outcome);
  listStages(outcome, film?.stageStarts ?? []);
  if (summarised) summarise(summarised, outcome);
}

/**
 * @param {string} id
 * @param {number} messages
 * @param {Outcome} outcome
 */
function fillMeter(id, messages, outcome) {
  byId(id).style.transform = `scaleX(${messages / Math.max(outcome.bound, outcome.messages, 1)})`;
}

/**
 * @param {number} messages
 * @param {number} announcements
 * @param {Outcome} outcome
 */
export function showCount(messages, announcements, outcome) {
  setText('count', figure(messages));
  setText('announcements', announcements ? `and ${counted(announcements, 'announcement')}` : '');
  fillMeter('meter-now', messages, outcome);
}

/**
 * @param {Outcome} outcome
 * @param {number[]} starts
 */
function listStages({ stages = [] }, starts) {
  byId('stages-card').hidden = stages.length === 0;
  byId('stages').replaceChildren(...stages.map(({ stage, candidates, survivors, messages }) => {
    const cells = [stage ? String(stage) : 'set-up', ...[candidates, survivors, messages].map(figure)];
    const row = element('tr', { onclick: () => player.seek(starts[stage] ?? 0) }, ...cells.map((cell) => element('td', {}, cell)));
    row.dataset.start = String(starts[stage] ?? 0);
    return row;
  }));
}

/**
 * Marks the furthest stage that has begun.
 * @param {number} position
 */
export function markStage(position) {
  const rows = [...byId('stages', HTMLTableSectionElement).rows];
  const current = rows.findLastIndex((row) => Number(row.dataset.start) <= position);
  rows.forEach((row, i) => {
    const name = i === current ? 'current' : i > current ? 'ahead' : '';
    if (row.className === name) return;
    row.className = name;
    if (i === current) row.closest('.scroll')?.scrollTo({ top: row.offsetTop - 80 });
  });
}

/**
 * @param {string} reason
 * @param {Outcome} outcome
 */
function summarise(reason, outcome) {
  setText('summary-reason', reason);
  const figures = {
    Leader: outcome.violation || outcome.stuck ? 'none' : `ID ${outcome.leader}`,
    Messages: figure(outcome.messages),
    Bound: figure(outcome.bound),
    Announcements: figure(outcome.announcements),
    Nodes: figure(outcome.nodes),
    Links: figure(outcome.links),
    Ticks: figure(outcome.time),
  };
  byId('summary-figures').replaceChildren(...Object.entries(figures).map(([name, value]) =>
    element('div', {}, element('dt', {}, name), element('dd', {}, value))));
}
