// The start of the lab: it keeps the URL and the two views in step.

import { readAddress, writeAddress } from './address.js';
import { byId } from './dom.js';
import { Experiment } from './experiment.js';
import { Leadership } from './leadership.js';
import { player } from './player.js';
import { isCurrent, refuse } from './server.js';

const views = {
  election: new Experiment(() => remember('election')),
  leadership: new Leadership(() => remember('leadership')),
};

/** @typedef {keyof typeof views} ViewName */

const names = /** @type {ViewName[]} */ (Object.keys(views));
/** Where the playhead stood in each view. */
const positions = { election: 0, leadership: 0 };
/** @type {ViewName} */
let current = 'election';

/** @param {ViewName} name */
function reveal(name) {
  if (name !== current) {
    positions[current] = player.position;
    player.load(null, 0);
  }
  current = name;
  for (const part of document.querySelectorAll('[data-view]')) {
    part.toggleAttribute('hidden', part.getAttribute('data-view') !== name);
  }
  byId('picture').hidden = false;
  byId('summary').hidden = true;
  for (const other of names) byId(`show-${other}`).ariaPressed = String(other === name);
}

/**
 * Gives a new run its own place in the browser's history.
 * @param {ViewName} name
 */
function remember(name) {
  if (name !== current) reveal(name);
  writeAddress(views[name].address(), true);
}

/** @param {string} url */
async function follow(url) {
  const address = readAddress(url);
  byId('main').ariaBusy = 'true';
  reveal(address.get('view') === 'leadership' ? 'leadership' : 'election');
  try {
    await views[current].follow(address);
  } catch (error) {
    refuse(`This URL cannot be followed: ${error instanceof Error ? error.message : error}.`);
  }
}

// Browsers limit how often a page may change its URL, so the position waits for a rest.
let resting = 0;
player.onRest = () => {
  clearTimeout(resting);
  resting = setTimeout(() => {
    if (!isCurrent()) return;
    writeAddress({ ...views[current].address(), at: player.position > 0 ? String(player.position) : '' }, false);
  }, 200);
};
for (const name of names) {
  byId(`show-${name}`).onclick = () => {
    if (name === current) return;
    remember(name);
    views[name].show(positions[name]);
  };
}
addEventListener('hashchange', ({ newURL }) => follow(newURL));
follow(location.href);
