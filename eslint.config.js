import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

export default defineConfig(
  { ignores: ['**/dist/', 'out/', '.gpu/', 'test/fixtures/'] },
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
    files: ['compiler/**/*.ts'],
    ignores: ['compiler/front/**'],
    rules: {
      'no-restricted-imports': ['error', { name: 'ts-morph', message: 'Only compiler/front/ reads TypeScript.' }],
    },
  },
  {
    files: ['runtime/**/*.ts'],
    rules: {
      'no-eval': 'error',
      'no-new-func': 'error',
      'no-restricted-imports': [
        'error',
        { patterns: [{ group: ['**/compiler/**'], message: 'The runtime never imports the compiler.' }] },
      ],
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
