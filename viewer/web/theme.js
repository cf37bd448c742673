// The colours of the style sheet, for canvases, and the switch between light and dark.

import { byId, element } from './dom.js';

/** The colours as they stand now, named as in the style sheet. */
export const colours = {
  card: '', ink: '', quiet: '', rule: '', link: '', wash: '', candidate: '', beaten: '',
  informed: '', tree: '', leader: '', crown: '', 'on-leader': '', message: '', fault: '',
};

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const root = document.documentElement;
const family = getComputedStyle(root).fontFamily;

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onThemeChange(listener) {
  listeners.push(listener);
}

export function isDark() {
  return root.dataset.theme ? root.dataset.theme === 'dark' : prefersDark.matches;
}

/**
 * @param {number} size
 * @param {number} [weight]
 */
export function font(size, weight = 400) {
  return `${weight} ${Math.round(size)}px ${family}`;
}

function readColours() {
  // A variable holds both themes' colours; only an element that uses it settles on one.
  const probe = document.head.appendChild(element('meta', {}));
  for (const name of /** @type {(keyof typeof colours)[]} */ (Object.keys(colours))) {
    probe.style.color = `var(--${name})`;
    colours[name] = getComputedStyle(probe).color;
  }
  probe.remove();
  for (const listener of listeners) listener();
}

byId('theme').onclick = () => {
  root.dataset.theme = isDark() ? 'light' : 'dark';
  readColours();
};
prefersDark.addEventListener('change', readColours);
readColours();
