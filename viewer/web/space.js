// Keeps labels off each other.

/** A rectangle, by its centre and half its sides. */
/** @typedef {{x: number, y: number, halfWidth: number, halfHeight: number}} Box */

const CELL = 48;

export class Space {
  /** @type {Map<number, Box[]>} */
  #cells = new Map();

  /** @param {Box} box */
  *#cellsUnder({ x, y, halfWidth, halfHeight }) {
    for (let column = Math.floor((x - halfWidth) / CELL); column * CELL <= x + halfWidth; column++) {
      for (let row = Math.floor((y - halfHeight) / CELL); row * CELL <= y + halfHeight; row++) {
        yield column * 4096 + row;
      }
    }
  }

  /** @param {Box} box */
  take(box) {
    for (const cell of this.#cellsUnder(box)) this.#cells.set(cell, [...(this.#cells.get(cell) ?? []), box]);
  }

  /**
   * Takes the box if nothing is in its way, and reports whether it did.
   * @param {Box} box
   */
  claim(box) {
    const overlaps = (/** @type {Box} */ other) =>
      Math.abs(other.x - box.x) < other.halfWidth + box.halfWidth &&
      Math.abs(other.y - box.y) < other.halfHeight + box.halfHeight;
    for (const cell of this.#cellsUnder(box)) {
      if (this.#cells.get(cell)?.some(overlaps)) return false;
    }
    this.take(box);
    return true;
  }
}
