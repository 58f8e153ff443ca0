export const loadGraphs = (): Promise<typeof import('./index.js')> => import('./index.js');
