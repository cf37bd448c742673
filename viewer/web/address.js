// The part of the URL after '#', which describes all that the page shows.

/** @import { Choice } from './types.js' */

/** The most characters of a packed file that every browser keeps in a URL. */
const LONGEST_FILE = 60000;

/** @param {string} url */
export function readAddress(url) {
  return new URLSearchParams(new URL(url).hash.slice(1));
}

/**
 * @param {Record<string, string>} values Empty ones are left out.
 * @param {boolean} remember Whether Back should return to the address before.
 */
export function writeAddress(values, remember) {
  const text = new URLSearchParams(Object.entries(values).filter(([, value]) => value !== '')).toString();
  const hash = `#${text.replaceAll('%3A', ':').replaceAll('%2C', ',')}`;
  if (hash !== location.hash) history[remember ? 'pushState' : 'replaceState'](null, '', hash);
}

/**
 * Writes each choice as "at:node.port", followed by the overtaking and draws if it has any.
 * @param {Choice[]} choices
 */
export function writeChoices(choices) {
  return choices.map(({ at, node, port, overtakes = 0, draws = [] }) =>
    `${at}:${[node, port, ...(overtakes > 0 || draws.length > 0 ? [overtakes, ...draws] : [])].join('.')}`).join(',');
}

/**
 * @param {string} text
 * @returns {Choice[]}
 */
export function readChoices(text) {
  return text.split(',').filter(Boolean).map((one) => {
    if (!/^\d+:\d+\.-?\d+(\.\d+)*$/.test(one)) throw new Error(`the choice “${one}” is not of the form 12:3.0`);
    const [at, node, port, overtakes = 0, ...draws] = one.split(/[:.]/).map(Number);
    return { at, node, port, overtakes, draws };
  });
}

/** @param {Blob} blob */
async function toBase64(blob) {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  let text = '';
  for (let i = 0; i < bytes.length; i += 8192) text += String.fromCharCode(...bytes.subarray(i, i + 8192));
  return btoa(text);
}

/**
 * A network file: its contents in base64 for the server, and packed for the URL. The latter
 * is empty if it would be too long.
 * @typedef {{contents: string, packed: string}} Upload
 */

/**
 * @param {Blob} file
 * @returns {Promise<Upload>}
 */
export async function pack(file) {
  const small = await toBase64(await new Response(file.stream().pipeThrough(new CompressionStream('deflate'))).blob());
  const packed = small.length > LONGEST_FILE ? '' : small.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return { contents: await toBase64(file), packed };
}

/**
 * @param {string} packed
 * @returns {Promise<Upload>}
 */
export async function unpack(packed) {
  try {
    const text = atob(packed.slice(0, LONGEST_FILE).replaceAll('-', '+').replaceAll('_', '/'));
    const stream = new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]).stream();
    return { contents: await toBase64(await new Response(stream.pipeThrough(new DecompressionStream('deflate'))).blob()), packed };
  } catch (cause) {
    throw new Error('the file in it is cut short or damaged', { cause });
  }
}
