// The playhead, and the buttons, slider and keys that move it.

import { byId, onKey, setText } from './dom.js';
import { clamp } from './numbers.js';

/**
 * What a player plays. Positions are the whole numbers from 0 to length.
 * @typedef {object} Reel
 * @property {number} length
 * @property {(time: number) => number} rate Units of time a second, at normal speed.
 * @property {number[]} marks The positions at which a long step stops, rising.
 * @property {number[]} [stops] The same for a short step; every position if absent.
 * @property {(position: number) => number} timeAt
 * @property {(time: number) => number} positionAt
 * @property {(position: number) => string} caption
 * @property {(position: number, time: number) => void} draw
 */

const scrub = byId('scrub', HTMLInputElement);
const speed = byId('speed', HTMLSelectElement);

class Player {
  /** @type {Reel | null} */
  #reel = null;
  #frame = 0;
  #drawn = false;
  #lastFrameAt = 0;
  #time = 0;
  position = 0;
  playing = false;
  /** Is told whenever the playhead is put somewhere or stops. */
  onRest = () => {};

  /**
   * @param {Reel | null} reel
   * @param {number} position
   */
  load(reel, position) {
    this.#reel = reel;
    scrub.max = String(reel?.length ?? 0);
    this.seek(position);
  }

  /** @param {number} position */
  seek(position) {
    this.position = clamp(Math.round(position), 0, this.#reel?.length ?? 0);
    this.#time = this.#reel?.timeAt(this.position) ?? 0;
    this.pause();
  }

  /** @param {number} time */
  seekTime(time) {
    if (this.#reel) this.seek(this.#reel.positionAt(time));
  }

  /**
   * @param {1 | -1} direction
   * @param {boolean} long
   */
  step(direction, long) {
    const stops = long ? this.#reel?.marks : this.#reel?.stops;
    if (!stops) this.seek(this.position + direction);
    else if (direction > 0) this.seek(stops.find((stop) => stop > this.position) ?? Infinity);
    else this.seek(stops.findLast((stop) => stop < this.position) ?? 0);
  }

  play() {
    if (this.position === this.#reel?.length) this.seek(0);
    this.#lastFrameAt = performance.now();
    this.#setPlaying(this.#reel !== null);
  }

  pause() {
    this.#setPlaying(false);
    this.onRest();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  /** Asks for one frame, however often it is called before that. */
  redraw = () => {
    if (this.#frame === 0) this.#frame = requestAnimationFrame(() => this.#draw());
  };

  /** @param {boolean} playing */
  #setPlaying(playing) {
    this.playing = playing;
    byId('play').ariaPressed = String(playing);
    byId('story').ariaLive = playing ? 'off' : 'polite';
    this.redraw();
  }

  #draw() {
    this.#frame = 0;
    const reel = this.#reel;
    if (!reel) return;
    if (this.playing) this.#advance(reel);
    reel.draw(this.position, this.#time);
    scrub.value = String(this.position);
    setText('position', reel.caption(this.position));
    // The benchmark reads this mark, which falls when the frame has been handed to the screen.
    if (!this.#drawn) requestAnimationFrame(() => performance.mark('first picture'));
    this.#drawn = true;
  }

  /** @param {Reel} reel */
  #advance(reel) {
    const now = performance.now();
    // A tab in the background gets no frames, and should not leap ahead on its return.
    const seconds = Math.min(now - this.#lastFrameAt, 250) / 1000;
    this.#lastFrameAt = now;
    this.#time += seconds * reel.rate(this.#time) * Number(speed.value);
    this.position = reel.positionAt(this.#time);
    if (this.position >= reel.length) this.seek(reel.length);
    else this.redraw();
  }
}

export const player = new Player();

/** @type {Record<string, (long: boolean) => void>} */
const keys = {
  ' ': () => player.toggle(),
  ArrowLeft: (long) => player.step(-1, long),
  ArrowRight: (long) => player.step(1, long),
  Home: () => player.seek(0),
  End: () => player.seek(Infinity),
};
onKey((key, event) => {
  keys[key]?.(event.shiftKey);
  return key in keys;
});
byId('play').onclick = () => player.toggle();
byId('back').onclick = () => player.step(-1, false);
byId('forward').onclick = () => player.step(1, false);
byId('mark-back').onclick = () => player.step(-1, true);
byId('mark-forward').onclick = () => player.step(1, true);
scrub.oninput = () => player.seek(scrub.valueAsNumber);
