// The shapes of what the Go side sends. A run is kept in columns, so that one of 100,000
// messages is a few arrays of numbers.

/**
 * @typedef {object} Recording
 * @property {{name: string, summary: string, source: string, formula: string}} algorithm
 * @property {string} setting The network, the schedule and the seed, in words.
 * @property {boolean} reorders Whether a message may overtake another on its link.
 * @property {Outcome} outcome
 * @property {string} [summarised] Why there is no film, if there is none.
 * @property {Film} [film]
 */

/**
 * @typedef {object} Outcome
 * @property {number} nodes
 * @property {number} links
 * @property {number} leader
 * @property {boolean} stuck
 * @property {number} messages
 * @property {number} announcements
 * @property {number} time
 * @property {number} bound
 * @property {{stage: number, candidates: number, survivors: number, messages: number}[]} [stages]
 * @property {Violation} [violation]
 */

/** @typedef {{property: string, detail: string}} Violation */

/**
 * @typedef {object} Film
 * @property {Drawing} drawing
 * @property {number[]} [initiators] Absent if every node is one.
 * @property {Steps} steps
 * @property {Messages} messages
 * @property {number[]} stageStarts How many steps are taken when each stage has begun.
 * @property {string[]} bodies The contents of messages, in full.
 * @property {[string, string][]} briefs The kind and the ID of each, for a label.
 * @property {number[][]} states Each a list of indexes into fields.
 * @property {[string, string][]} fields Names and values.
 */

/**
 * A route is one direction of a link: route r leads from ends[r] to ends[r ^ 1].
 * @typedef {object} Drawing
 * @property {number[]} x
 * @property {number[]} y
 * @property {number} spacing The least distance between two nodes.
 * @property {boolean} arcs Even routes run clockwise round the unit circle.
 * @property {boolean} wraps Links that span the picture leave it and come in opposite.
 * @property {boolean} ring
 * @property {number[]} ids
 * @property {string[]} [labels]
 * @property {number[]} ends
 * @property {number[]} ports The port at each end.
 */

/**
 * @typedef {object} Steps
 * @property {number[]} node
 * @property {number[]} time
 * @property {number[]} message The one delivered, or -1.
 * @property {number[]} role After the step; see roles.js.
 * @property {number[]} parent The route to the parent, or -1.
 * @property {number[]} state An index into states, or -1 where none was kept.
 */

/**
 * @typedef {object} Messages
 * @property {number[]} route
 * @property {number[]} sent The step that sent it.
 * @property {number[]} body An index into bodies and briefs.
 * @property {number[]} stage -1 for an announcement.
 */

/**
 * A step that the adversary takes after `at` others. Port -1 wakes the node.
 * @typedef {{at: number, node: number, port: number, overtakes?: number, draws?: number[]}} Choice
 */

/** @typedef {{x: number, y: number}} Point */

export {};
