// The start of a saved replay, whose run is part of the file.

import { embedded } from './dom.js';
import { ElectionView } from './election.js';

new ElectionView().show(/** @type {import('./types.js').Recording} */ (embedded()), 0);
