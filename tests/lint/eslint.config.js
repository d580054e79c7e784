// For all of the project's JavaScript, from the top of the checkout.
import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    rules: {
      'eqeqeq': 'error', 'no-eval': 'error', 'no-var': 'error', 'prefer-const': 'error',
    },
  },
  {files: ['client/web/**'], languageOptions: {globals: globals.browser}},
  {ignores: ['client/web/**'], languageOptions: {globals: globals.node}},
];
