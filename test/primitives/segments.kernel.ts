import { segmentedOperator } from 'typekernel/primitives';
import { andThen, type Affine } from './operators.kernel.js';

export const composeRuns = segmentedOperator<Affine>({ scale: 1, shift: 0 }, andThen);
