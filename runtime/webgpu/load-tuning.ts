export const loadTuner = (): Promise<typeof import('./tune.js')> => import('./tune.js');
export const loadProfiles = (): Promise<typeof import('./profile.js')> => import('./profile.js');
