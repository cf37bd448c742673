// Keeps the status page current. All that it shows came from other processes, so it only
// ever sets text.

/** @typedef {{election: string, leader: string, token: number, advertise?: string}} Leader */
/** @typedef {{name: string, role: string, priority?: number, voter?: boolean, address?: string, reach?: string}} Member */
/**
 * @typedef {Leader & {
 *   name: string, leading: boolean, lease_ms: number, ready: boolean, problem?: string,
 *   members?: Member[], changes?: (Leader & {time: string})[],
 * }} Report
 */

/** @param {Record<string, string>} texts By the id of their element. */
function write(texts) {
  for (const [id, text] of Object.entries(texts)) {
    const target = document.getElementById(id);
    if (target && target.textContent !== text) target.textContent = text;
  }
}

/**
 * Fills a table, unless it holds these rows already, which keeps a reader's selection.
 * @param {string} id
 * @param {{cells: string[], leads?: boolean}[]} rows
 */
function tabulate(id, rows) {
  const body = document.getElementById(id);
  if (!(body instanceof HTMLTableSectionElement) || body.dataset.rows === JSON.stringify(rows)) return;
  body.dataset.rows = JSON.stringify(rows);
  body.replaceChildren();
  for (const { cells, leads } of rows) {
    const row = body.insertRow();
    row.classList.toggle('leader', leads === true);
    for (const cell of cells) row.insertCell().textContent = cell;
  }
}

/** @param {Report} report */
function show(report) {
  const standing = report.leading ? 'leads' : report.ready ? 'does not lead' : 'is not ready';
  document.title = `${report.election}: ${report.leader || 'no leader'}`;
  write({
    election: report.election,
    self: `As seen by ${report.name}, which ${standing}. The lease is ${report.lease_ms / 1000} s.`,
    problem: report.problem ?? '',
    leader: report.leader || 'nobody',
    advertise: report.advertise ?? '',
    token: report.leader ? String(report.token) : '–',
  });
  tabulate('members', (report.members ?? []).map(({ name, role, voter, priority, address, reach }) => ({
    cells: [name, voter ? `${role}, votes` : role, String(priority ?? 0), address ?? '–', reach ?? '–'],
    leads: role === 'leader',
  })));
  tabulate('changes', (report.changes ?? []).toReversed().map(({ time, leader, token }) => ({
    cells: [new Date(time).toLocaleString(), leader || 'nobody', leader ? String(token) : '–'],
  })));
}

// Polling, where a stream of events would take one of a browser's six connections for each tab.
for (;;) {
  let answered = true;
  try {
    show(await (await fetch('status', { signal: AbortSignal.timeout(3000) })).json());
  } catch {
    answered = false;
    document.title = 'no answer';
    write({ self: '', problem: 'This member does not answer. What follows is out of date.' });
  }
  document.querySelector('main')?.classList.toggle('stale', !answered);
  await new Promise((resolve) => setTimeout(resolve, 500));
}
