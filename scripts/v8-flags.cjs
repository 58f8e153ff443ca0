// For the build and the tests, whose processes run the compiler for a few seconds, and Node 20 would spend 40% of
// that time optimising code that is seldom run again. Later versions do not have the flag.
if (process.versions.node.startsWith('20.'))
  process.getBuiltinModule('node:v8').setFlagsFromString('--interrupt-budget=2000000');
