import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';
import { imports } from './scripts/lint-imports.js';

export default defineConfig(
  { ignores: ['**/dist/', '**/out/', '.gpu/', 'test/fixtures/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    rules: {
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', varsIgnorePattern: '^_$', ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: ['**/*.{js,mjs,cjs}'],
    languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['compiler/**/*.ts', 'runtime/**/*.ts'],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  {
    files: ['{compiler,runtime,samples}/**/*.{ts,cts}'],
    plugins: { project: { rules: { imports } } },
    rules: { 'project/imports': 'error' },
  },
  {
    files: ['runtime/**/*.ts'],
    rules: {
      'no-eval': 'error',
      'no-new-func': 'error',
    },
  },
  {
    files: ['test/**'],
    rules: { '@typescript-eslint/no-explicit-any': 'off' },
  },
  {
    // Conformance kernels use the language's odd corners on purpose.
    files: ['test/**/*.kernel.ts'],
    rules: Object.fromEntries(
      [
        'no-fallthrough',
        'no-constant-condition',
        'no-useless-assignment',
        'no-unused-labels',
        'no-var',
        'prefer-const',
      ].map((rule) => [rule, 'off']),
    ),
  },
);
