// tsserver loads plugins with `require`, so this one file is CommonJS.
import type * as ts from 'typescript';

export = function init(): ts.server.PluginModule {
  return {
    create({ languageService, languageServiceHost, project, config }) {
      let errorsIn: ((path: string) => ts.Diagnostic[]) | undefined;
      const logFailure = (error: unknown): void => project.log(`typekernel: ${(error as Error).stack}`);

      import('./errors.js')
        .then(async ({ editorErrors }) => {
          errorsIn = await editorErrors(languageService, languageServiceHost, config);
          project.refreshDiagnostics();
        })
        .catch(logFailure);

      return {
        ...languageService,
        getSemanticDiagnostics(path) {
          const theirs = languageService.getSemanticDiagnostics(path);
          try {
            return [...theirs, ...(errorsIn?.(path) ?? [])];
          } catch (error) {
            logFailure(error);
            return theirs;
          }
        },
      };
    },
  };
};
