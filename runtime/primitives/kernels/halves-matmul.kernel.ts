import type { f16 } from '../../lang/index.js';
import { byElements, byTeams } from './product-thin.js';

export const halfElements = byElements<f16>();
export const halfTeams = { workgroups: byTeams<f16>() };
